package io.backhaul.store;

import static io.backhaul.sql.store.Tables.SECRET_KEY;

import io.backhaul.spi.SyncException;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;

/** The database of definitions and run history. Several processes may share one. */
public final class Store implements AutoCloseable {
  private final Database database;
  private final Clock realTime;

  /** The writers of one process queue here, rather than each on a connection of its own. */
  private final ReentrantLock writer = new ReentrantLock(true);

  Store(Database database) {
    this.database = database;
    realTime = database.corrected(Clock.systemUTC());
  }

  /** Opens the home's embedded store, creating or migrating it if need be. */
  public static Store open(Home home) {
    return new Store(Embedded.open(home));
  }

  /** Likewise, unless the environment names a PostgreSQL store. */
  public static Store open(Home home, Map<String, String> environment) {
    Optional<StoreUrl> url = StoreUrl.of(environment);
    if (url.isEmpty()) {
      return open(home);
    }
    SecretKey key = new SecretKey(home, environment);
    if (!key.given()) {
      throw new StoreSettingException(
          "BACKHAUL_STORE_URL needs BACKHAUL_SECRET_KEY, the same on every host of that store."
              + " For a new store, make one with 'openssl rand -base64 32' and keep it safe.");
    }
    String fingerprint = key.fingerprint();
    Store store = new Store(Postgres.open(url.get()));
    try {
      if (!fingerprint.equals(store.fingerprint(fingerprint))) {
        throw new StoreSettingException(
            "BACKHAUL_SECRET_KEY is not the key of the store %s. Use the one that it was first opened with."
                .formatted(url.get()));
      }
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** For reading. */
  public DSLContext sql() {
    return database.sql();
  }

  /** For a library that keeps its own table consistent. */
  public DataSource dataSource() {
    return database.pool();
  }

  /** Real time, as every process of this store tells it. */
  public Instant now() {
    return realTime.instant();
  }

  /** The clock, less this machine's disagreement with {@link #now}. */
  public Clock corrected(Clock clock) {
    return database.corrected(clock);
  }

  /** Runs the work in one durable transaction. All writers take turns, so keep it short. */
  public <T> T write(Function<DSLContext, T> work) {
    writer.lock();
    try {
      return sql()
          .transactionResult(
              transaction -> {
                database.takeTurn(transaction.dsl());
                return work.apply(transaction.dsl());
              });
    } catch (DataAccessException e) {
      throw new SyncException("Cannot write to the store: " + e.getCause(), e);
    } finally {
      writer.unlock();
    }
  }

  @Override
  public void close() {
    database.pool().close();
  }

  /** Of the first key that was offered. A host with another would fail every run that it took. */
  private String fingerprint(String offered) {
    Function<DSLContext, Optional<String>> stored =
        sql -> sql.selectFrom(SECRET_KEY).fetchOptional(SECRET_KEY.FINGERPRINT);
    return stored
        .apply(sql())
        .or(
            () ->
                write(
                    sql -> {
                      if (!sql.fetchExists(SECRET_KEY)) {
                        sql.insertInto(SECRET_KEY).values(offered).execute();
                      }
                      return stored.apply(sql);
                    }))
        .orElseThrow();
  }
}
