package io.backhaul.plugins.postgres;

import io.backhaul.spi.SyncException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Runs the user's SQL in a part of the transaction that can write only temporary tables. */
final class ReadOnly {
  interface Work<T> {
    T run() throws SQLException;
  }

  private ReadOnly() {}

  static <T> T run(Connection connection, Work<T> work) throws SQLException {
    Statements.execute(connection, "savepoint read_only; set transaction read only");
    try {
      T result = work.run();
      // The transaction becomes writable again when the savepoint ends.
      Statements.execute(connection, "release savepoint read_only");
      return result;
    } catch (SQLException failure) {
      String said = Failures.said(failure);
      if (Failures.READ_ONLY.equals(failure.getSQLState()) || said.contains("data-modifying")) {
        throw refusal(said, failure);
      }
      throw failure;
    }
  }

  static SyncException refusal(String evidence, @Nullable SQLException cause) {
    return new SyncException(
        "A model may only read, so this one was refused (%s). Use a single SELECT that writes nothing."
            .formatted(evidence),
        cause);
  }
}
