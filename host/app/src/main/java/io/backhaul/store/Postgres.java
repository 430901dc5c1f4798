package io.backhaul.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.backhaul.spi.SyncException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Clock;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.ExecuteContext;
import org.jooq.ExecuteListener;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.impl.DSL;

/** A schema of a PostgreSQL database, which the hosts of several machines may share. */
record Postgres(HikariDataSource pool, DSLContext sql, ServerTime time) implements Database {
  private static final String SCHEMA = "backhaul";

  /** Advisory locks, in the form of two keys, whose first spells "bkhl". */
  private static final String WRITING = "1651206252, 1";

  private static final String MIGRATING = "1651206252, 2";

  /** The server ends the transaction of a host that stalls in it, which frees the lock. */
  private static final String TURN =
      """
      select set_config('idle_in_transaction_session_timeout', '10s', true),
        set_config('lock_timeout', '30s', true),
        pg_advisory_xact_lock(%s)::text,
        clock_timestamp()"""
          .formatted(WRITING);

  static Postgres open(StoreUrl url) {
    HikariConfig config = new HikariConfig();
    config.setDriverClassName("org.postgresql.Driver");
    config.setJdbcUrl(url.jdbc());
    config.addDataSourceProperty("ApplicationName", "backhaul store");
    config.addDataSourceProperty("socketTimeout", "90");
    // The detail of an error quotes the row.
    config.addDataSourceProperty("logServerErrorDetail", "false");
    url.properties().forEach(config::addDataSourceProperty);
    config.setSchema(SCHEMA);
    // A writer must see what was committed while it waited for its turn.
    config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    config.setMinimumIdle(1);
    config.setMaximumPoolSize(8);
    try {
      return prepare(new HikariDataSource(config), url);
    } catch (SQLException | RuntimeException e) {
      throw new SyncException("Cannot open the store %s: %s".formatted(url, e.getMessage()), e);
    }
  }

  @Override
  public void takeTurn(DSLContext transaction) {
    time.observe(() -> transaction.fetchSingle(TURN).get(3, OffsetDateTime.class).toInstant());
  }

  @Override
  public Clock corrected(Clock clock) {
    return time.correct(clock);
  }

  private static Postgres prepare(HikariDataSource pool, StoreUrl url) throws SQLException {
    try {
      DSLContext sql =
          DSL.using(pool, SQLDialect.POSTGRES, new Settings().withExecuteLogging(false));
      if (!migrated(sql)) {
        migrate(pool);
      }
      ServerTime time = new ServerTime(Clock.systemUTC());
      time.observe(
          () ->
              sql.fetchSingle("select clock_timestamp()").get(0, OffsetDateTime.class).toInstant());
      var explained = ExecuteListener.onException(context -> explainOutage(context, url));
      return new Postgres(pool, sql.configuration().derive(explained).dsl(), time);
    } catch (SQLException | RuntimeException e) {
      pool.close();
      throw e;
    }
  }

  /** An outage is no fault of ours, so it gets a message and no stack trace. */
  private static void explainOutage(ExecuteContext context, StoreUrl url) {
    SQLException cause = context.sqlException();
    if (cause instanceof SQLTransientConnectionException
        || (cause != null && String.valueOf(cause.getSQLState()).matches("08.*|57P.*|25P03"))) {
      context.exception(
          new SyncException(
              "Cannot reach the store %s: %s".formatted(url, cause.getMessage()), cause));
    }
  }

  private static boolean migrated(DSLContext sql) {
    return sql.fetchValue("select to_regclass('databasechangelog')::text") != null
        && Migrations.STORE.complete(Database.changesets(sql), "postgresql");
  }

  private static void migrate(HikariDataSource pool) throws SQLException {
    Connection connection = pool.getConnection();
    try {
      DSLContext sql = DSL.using(connection, SQLDialect.POSTGRES);
      sql.execute("set lock_timeout = '80s'");
      sql.execute("select pg_advisory_lock(" + MIGRATING + ")");
      if (!migrated(sql)) {
        // "If not exists" would need the right to create it even when it does.
        if (sql.fetchValue("select to_regnamespace(?)::text", SCHEMA) == null) {
          sql.createSchema(SCHEMA).execute();
        }
        Migrations.STORE.apply(connection, Optional.of(SCHEMA));
      }
    } finally {
      // Ending the session frees the lock, and forgets whatever Liquibase has set.
      pool.evictConnection(connection);
    }
  }
}
