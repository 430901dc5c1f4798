package io.backhaul.plugins.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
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

  /** Sends the text as it is, in one round trip, and returns the first statement's row count. */
  static long execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  static <T> List<T> query(
      Connection connection, String sql, Reader<T> reader, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setObject(index + 1, parameters[index]);
      }
      List<T> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          rows.add(reader.read(result));
        }
      }
      return rows;
    }
  }

  /** Whether the query gives a true row. */
  static boolean holds(Connection connection, String sql, Object... parameters)
      throws SQLException {
    return query(connection, sql, row -> row.getBoolean(1), parameters).contains(true);
  }

  /** Ends the connection, whatever it is doing. The server rolls back what is uncommitted. */
  static void hangUp(Connection connection) {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // A broken connection has ended too.
    }
  }
}
