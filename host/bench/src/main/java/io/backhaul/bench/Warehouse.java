package io.backhaul.bench;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A PostgreSQL server that is as durable as one in production. */
final class Warehouse {
  static final Map<String, String> TUNED = Map.of("shared_buffers", "1GB", "max_wal_size", "4GB");

  /** PostgreSQL's own defaults, of which the library that starts it would change the last. */
  static final Map<String, String> STOCK =
      Map.of("shared_buffers", "128MB", "max_wal_size", "1GB", "max_connections", "100");

  private static final Map<String, String> DURABLE =
      Map.of(
          "fsync", "on",
          "synchronous_commit", "on",
          "full_page_writes", "on",
          "wal_level", "replica");

  private final Map<String, String> settings = new TreeMap<>(DURABLE);
  private final EmbeddedPostgres server;

  Warehouse(Path folder, Map<String, String> sizes) throws IOException {
    settings.putAll(sizes);
    EmbeddedPostgres.Builder builder =
        EmbeddedPostgres.builder()
            .setDataDirectory(folder)
            .setRegisterShutdownHook(false)
            .setServerConfig("listen_addresses", "127.0.0.1");
    settings.forEach(builder::setServerConfig);
    server = builder.start();
  }

  /** Asks the server itself, since the library that starts it turns fsync off. Describes it. */
  String requireSettings() throws SQLException {
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String actual = value("show " + setting.getKey());
      if (!actual.equals(setting.getValue())) {
        throw new IllegalStateException("PostgreSQL needs " + setting + ", but has " + actual);
      }
    }
    return "PostgreSQL %s, collation %s, %s"
        .formatted(
            value("show server_version"),
            value("select datcollate from pg_database where datname = current_database()"),
            settings);
  }

  int port() {
    return server.getPort();
  }

  Connection connect() throws SQLException {
    return server.getPostgresDatabase().getConnection();
  }

  void execute(String... statements) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Of a table, which a where clause may follow. */
  Tally tally(String rows) throws SQLException {
    return new Tally(
        Long.parseLong(value("select count(*) from " + rows)),
        Long.parseLong(value("select coalesce(sum(id), 0) from " + rows)));
  }

  /** Of the tables whose names match a regular expression, with their indexes and TOAST. */
  long bytes(String schema, String tables) throws SQLException {
    return Long.parseLong(
        value(
            """
            select sum(pg_total_relation_size(oid)) from pg_class
            where relkind = 'r' and relnamespace = '%s'::regnamespace and relname ~ '%s'"""
                .formatted(schema, tables)));
  }

  /** Keeps what earlier work left to do out of the next timing. */
  void settle() throws SQLException, InterruptedException {
    String busy =
        """
        select count(*) from pg_stat_activity
        where pid <> pg_backend_pid() and (state = 'active' or backend_type = 'autovacuum worker')""";
    do {
      execute("checkpoint");
      Thread.sleep(200);
    } while (!value(busy).equals("0"));
  }

  /** Samples how many connections other than its own the server has, until it is closed. */
  Peak watchSessions() throws SQLException {
    return new Peak(connect());
  }

  static final class Peak implements AutoCloseable {
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger most = new AtomicInteger();
    private final Connection connection;
    private final Future<?> sampling;

    private Peak(Connection connection) {
      this.connection = connection;
      sampling = thread.scheduleWithFixedDelay(this::sample, 0, 25, TimeUnit.MILLISECONDS);
    }

    int most() throws InterruptedException, ExecutionException {
      if (sampling.isDone()) {
        // Throws what ended it.
        sampling.get();
      }
      return most.get();
    }

    @Override
    public void close() throws SQLException {
      thread.shutdownNow();
      connection.close();
    }

    private void sample() {
      try (Statement statement = connection.createStatement();
          ResultSet result =
              statement.executeQuery(
                  "select count(*) - 1 from pg_stat_activity where backend_type = 'client backend'")) {
        result.next();
        most.accumulateAndGet(result.getInt(1), Math::max);
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  void stop() {
    try {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String value(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getString(1);
    }
  }
}
