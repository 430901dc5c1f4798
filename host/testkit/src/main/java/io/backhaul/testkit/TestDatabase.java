package io.backhaul.testkit;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;

/** An empty database of its own, on one real PostgreSQL server that lasts as long as the JVM. */
public final class TestDatabase implements AutoCloseable {
  private static final EmbeddedPostgres SERVER = start();
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final String name = "test_" + COUNT.incrementAndGet();

  public TestDatabase() {
    run("postgres", "create database " + name);
  }

  public int port() {
    return SERVER.getPort();
  }

  public String name() {
    return name;
  }

  /** Connects as the superuser, {@code postgres}, who needs no password. */
  public Connection connect() throws SQLException {
    return SERVER.getDatabase("postgres", name).getConnection();
  }

  public void execute(String sql) {
    run(name, sql);
  }

  /** Each row as its columns' text, joined by |. */
  public List<String> rows(String sql) {
    return run(name, sql);
  }

  @Override
  public void close() {
    run("postgres", "drop database " + name + " with (force)");
  }

  private static List<String> run(String database, String sql) {
    try (Connection connection = SERVER.getDatabase("postgres", database).getConnection();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(result.getString(column));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException("Failed: " + sql, e);
    }
  }

  private static EmbeddedPostgres start() {
    try {
      return EmbeddedPostgres.builder().setServerConfig("listen_addresses", "127.0.0.1").start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
