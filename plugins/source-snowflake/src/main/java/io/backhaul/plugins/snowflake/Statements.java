package io.backhaul.plugins.snowflake;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The few ways in which this plugin uses JDBC. */
final class Statements {
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private Statements() {}

  static long execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  static <T> List<T> query(Connection connection, String sql, Reader<T> reader)
      throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    }
  }

  /** Ends the session, which rolls back what is uncommitted and drops its temporary tables. */
  static void hangUp(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // Snowflake ends an abandoned session by itself.
    }
  }
}
