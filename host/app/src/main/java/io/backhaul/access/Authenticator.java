package io.backhaul.access;

import static io.backhaul.sql.store.Tables.ACCOUNT;
import static io.backhaul.sql.store.Tables.SIGN_IN;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.backhaul.access.AccessException.Why;
import io.backhaul.spi.Secret;
import io.backhaul.sql.store.tables.records.AccountRecord;
import io.backhaul.store.Store;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells who presents a token, a password, a sign-in code or a session cookie. Thread-safe.
 *
 * <p>A token or code is checked before the throttle is, so nobody can lock its holder out.
 */
public final class Authenticator {
  public static final String ADMIN_VARIABLE = "BACKHAUL_ADMIN_TOKEN";

  /** How long a token outlives its revocation, by this or any other process. */
  private static final Duration TRUSTED_FOR = Duration.ofMillis(500);

  private final Store store;
  private final Clock clock;
  private final Optional<String> adminHash;
  private final Cache<String, Caller> verified =
      Caffeine.newBuilder().expireAfterWrite(TRUSTED_FOR).build();

  /** When each unused sign-in code expires, by its hash. */
  private final Map<String, Instant> codes = new ConcurrentHashMap<>();

  private final Attempts secretsByAddress;
  private final Attempts passwordsByAddress;
  private final Attempts passwordsByUser;

  public Authenticator(Store store, Optional<String> adminToken, Clock clock) {
    this.store = store;
    this.clock = clock;
    adminHash = adminToken.map(Hashes::quick);
    secretsByAddress = new Attempts(20, clock);
    passwordsByAddress = new Attempts(20, clock);
    passwordsByUser = new Attempts(5, clock);
  }

  public Caller ofToken(String token, String address) {
    String hash = Hashes.quick(token.strip());
    if (isAdmin(hash)) {
      return new Caller(Account.Sort.TOKEN.label(ADMIN_VARIABLE), Grant.ADMIN);
    }
    return Optional.ofNullable(verified.get(hash, unused -> owner(hash).orElse(null)))
        .orElseThrow(() -> wrong("The token is unknown or revoked.", address));
  }

  public Session ofCookie(String cookie) {
    return store
        .sql()
        .fetchOptional(
            SIGN_IN, SIGN_IN.COOKIE.eq(hash(cookie)), SIGN_IN.EXPIRES_AT.gt(clock.millis()))
        .flatMap(
            row ->
                row.getAccountSecret() == null
                    ? Optional.of(new Caller(row.getActor(), Grant.ADMIN))
                    : owner(row.getAccountSecret()))
        .map(caller -> new Session(new Secret(cookie), caller))
        .orElseThrow(
            () -> new AccessException(Why.UNIDENTIFIED, "The session has ended. Sign in again."));
  }

  public Session signInWithPassword(String user, String password, String address) {
    String name = Hashes.quick(Accounts.plain(user));
    passwordsByAddress.count(address);
    passwordsByUser.count(name);
    Optional<AccountRecord> row = Accounts.find(store.sql(), Account.Sort.USER, user);
    if (!Hashes.matches(password, row.map(AccountRecord::getSecret).orElse(Hashes.NO_PASSWORD))) {
      throw new AccessException(Why.UNIDENTIFIED, "The user name or the password is wrong.");
    }
    passwordsByAddress.forgive(address);
    passwordsByUser.forgive(name);
    return open(Accounts.caller(row.orElseThrow()), row.map(AccountRecord::getSecret));
  }

  public Session signInWithToken(String token, String address) {
    return open(
        ofToken(token, address),
        Optional.of(Hashes.quick(token.strip())).filter(hash -> !isAdmin(hash)));
  }

  public Session signInWithCode(String code, String address) {
    Instant expiry = codes.remove(Hashes.quick(code.strip()));
    if (expiry == null || expiry.isBefore(clock.instant())) {
      throw wrong("The sign-in code is unknown, used or expired.", address);
    }
    return open(new Caller("code:admin", Grant.ADMIN), Optional.empty());
  }

  /** A code that signs one browser in as an admin, on this server only. */
  public String mintCode() {
    String code = Hashes.random();
    codes.put(Hashes.quick(code), clock.instant().plus(Session.LIFETIME));
    return code;
  }

  public void signOut(Session session) {
    String hash = hash(session.cookie().reveal());
    store.write(sql -> sql.deleteFrom(SIGN_IN).where(SIGN_IN.COOKIE.eq(hash)).execute());
  }

  /** Makes a revocation by this process take effect at once. */
  public void forgetTokens() {
    verified.invalidateAll();
  }

  private Session open(Caller caller, Optional<String> accountSecret) {
    String cookie = Hashes.random();
    long now = clock.millis();
    store.write(
        sql -> {
          sql.deleteFrom(SIGN_IN).where(SIGN_IN.EXPIRES_AT.le(now)).execute();
          return sql.insertInto(SIGN_IN)
              .values(
                  hash(cookie),
                  caller.name(),
                  accountSecret.orElse(null),
                  now + Session.LIFETIME.toMillis())
              .execute();
        });
    return new Session(new Secret(cookie), caller);
  }

  /**
   * Mixing the admin token in makes its sessions end with it, and stores nothing to guess it by.
   */
  private String hash(String cookie) {
    return Hashes.quick(adminHash.orElse("") + ":" + cookie);
  }

  private boolean isAdmin(String hash) {
    return adminHash.filter(admin -> Hashes.same(hash, admin)).isPresent();
  }

  private Optional<Caller> owner(String hash) {
    return store.sql().fetchOptional(ACCOUNT, ACCOUNT.SECRET.eq(hash)).map(Accounts::caller);
  }

  private AccessException wrong(String message, String address) {
    secretsByAddress.count(address);
    return new AccessException(Why.UNIDENTIFIED, message);
  }
}
