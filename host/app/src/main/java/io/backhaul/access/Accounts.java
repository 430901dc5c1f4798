package io.backhaul.access;

import static io.backhaul.sql.store.Tables.ACCOUNT;
import static io.backhaul.sql.store.Tables.DEFINITION;

import io.backhaul.access.AccessException.Why;
import io.backhaul.access.Account.Sort;
import io.backhaul.json.Records;
import io.backhaul.sql.store.tables.records.AccountRecord;
import io.backhaul.store.Store;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jooq.DSLContext;

/** Users and tokens. Names ignore letter case, and every change is audited. */
public final class Accounts {
  private static final int SHORTEST_PASSWORD = 8;
  private static final int LONGEST_PASSWORD = 1024;

  private final Store store;
  private final Clock clock;
  private final Audit audit;

  public Accounts(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
    audit = new Audit(store, clock);
  }

  /** Returns the token, which cannot be had again. */
  public String createToken(Caller by, String name, Grant grant) {
    String token = "bh_" + Hashes.random();
    add(by, Sort.TOKEN, name, grant, Hashes.quick(token));
    return token;
  }

  /** Makes an admin token, unless some user or token is an admin already. */
  public Optional<String> createFirstToken() {
    boolean needed =
        store.sql().fetch(ACCOUNT).stream().noneMatch(row -> caller(row).has(Role.ADMIN));
    try {
      return needed
          ? Optional.of(createToken(Caller.commandLine(), "first-start", Grant.ADMIN))
          : Optional.empty();
    } catch (AccessException taken) {
      // Another host of this store has started at the same moment, and has shown the token.
      return Optional.empty();
    }
  }

  public Account addUser(Caller by, String name, Grant grant, String password) {
    return add(by, Sort.USER, name, grant, hash(password));
  }

  /** Ends the user's sessions. */
  public void setPassword(Caller by, String name, String password) {
    String hash = hash(password);
    change(by, Sort.USER, name, "password_changed", "", row -> row.setSecret(hash));
  }

  public Account setGrant(Caller by, String user, Grant grant) {
    check(grant);
    return change(
        by,
        Sort.USER,
        user,
        "updated",
        grant.toString(),
        row -> row.setRights(Records.write(grant)));
  }

  /** Ends its sessions too. */
  public void remove(Caller by, Sort sort, String name) {
    store.write(
        sql -> {
          AccountRecord row = get(sql, sort, name);
          row.delete();
          return audit.record(sql, by, row.getSort() + ".deleted", row.getName(), "");
        });
  }

  /** In alphabetical order. */
  public List<Account> list(Sort sort) {
    return store
        .sql()
        .selectFrom(ACCOUNT)
        .where(ACCOUNT.SORT.eq(Records.word(sort)))
        .orderBy(ACCOUNT.NAME)
        .fetch(Accounts::account);
  }

  static Optional<AccountRecord> find(DSLContext sql, Sort sort, String name) {
    return sql.fetchOptional(
        ACCOUNT, ACCOUNT.SORT.eq(Records.word(sort)), ACCOUNT.NAME.eq(plain(name)));
  }

  static Caller caller(AccountRecord row) {
    return new Caller(
        Records.constant(row.getSort(), Sort.class).label(row.getName()),
        Records.read(row.getRights(), Grant.class));
  }

  static String plain(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  private Account add(Caller by, Sort sort, String given, Grant grant, String hash) {
    String name = plain(given);
    if (!name.matches("[a-z0-9][a-z0-9_.@+-]{0,127}")) {
      throw new AccessException(
          Why.INVALID,
          "Expected a name of up to 128 letters, digits and the signs _ . @ + -, starting with a"
              + " letter or digit.");
    }
    check(grant);
    String word = Records.word(sort);
    return store.write(
        sql -> {
          if (find(sql, sort, name).isPresent()) {
            throw new AccessException(
                Why.TAKEN,
                "There is a %s '%s' already. Choose another name.".formatted(word, name));
          }
          AccountRecord row =
              new AccountRecord(word, name, hash, Records.write(grant), clock.millis());
          sql.executeInsert(row);
          audit.record(sql, by, word + ".created", name, grant.toString());
          return account(row);
        });
  }

  private Account change(
      Caller by, Sort sort, String name, String verb, String detail, Consumer<AccountRecord> edit) {
    return store.write(
        sql -> {
          AccountRecord row = get(sql, sort, name);
          edit.accept(row);
          row.update();
          audit.record(sql, by, row.getSort() + "." + verb, row.getName(), detail);
          return account(row);
        });
  }

  private void check(Grant grant) {
    if (grant.role() == Role.ADMIN && grant.connections().isPresent()) {
      throw new AccessException(
          Why.INVALID,
          "An admin cannot be limited to connections, since it could lift the limit. Choose the"
              + " role editor.");
    }
    requireDefined("source", grant.sources());
    requireDefined("connection", grant.connections().orElse(List.of()));
  }

  private void requireDefined(String kind, List<String> ids) {
    Set<String> known =
        new HashSet<>(store.sql().fetchValues(DEFINITION.ID, DEFINITION.KIND.eq(kind)));
    for (String id : ids) {
      if (!known.contains(id)) {
        throw new AccessException(
            Why.INVALID, "There is no %s '%.64s'. 'backhaul get' lists them.".formatted(kind, id));
      }
    }
  }

  /** The message leaves the name out, in case a token was given for its name. */
  private static AccountRecord get(DSLContext sql, Sort sort, String name) {
    return find(sql, sort, name)
        .orElseThrow(
            () ->
                new AccessException(
                    Why.UNKNOWN,
                    "There is no %1$s of that name. 'backhaul %1$s list' lists them."
                        .formatted(Records.word(sort))));
  }

  private static String hash(String password) {
    if (password.length() < SHORTEST_PASSWORD || password.length() > LONGEST_PASSWORD) {
      throw new AccessException(
          Why.INVALID,
          "Expected a password of %d to %d characters."
              .formatted(SHORTEST_PASSWORD, LONGEST_PASSWORD));
    }
    return Hashes.ofPassword(password);
  }

  private static Account account(AccountRecord row) {
    Grant grant = caller(row).grant();
    return new Account(
        row.getName(),
        Instant.ofEpochMilli(row.getCreatedAt()),
        grant.role(),
        grant.sources(),
        grant.connections());
  }
}
