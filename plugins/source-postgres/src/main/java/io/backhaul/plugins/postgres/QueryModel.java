package io.backhaul.plugins.postgres;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Relation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.util.ServerErrorMessage;

/** Starts the transaction of a model that is a query. */
final class QueryModel {
  private static final String SELECT = "select * from ";
  private static final String OPENING = "(\n";

  private QueryModel() {}

  static Relation begin(Connection connection, String text) throws SQLException {
    String query = QueryText.statement(text);
    String relation = OPENING + query + "\n)";
    connection.setAutoCommit(false);
    try {
      return new Relation(
          relation, Columns.describe(connection, SELECT + relation), false, List.of());
    } catch (SQLException failure) {
      int position = Failures.report(failure).map(ServerErrorMessage::getPosition).orElse(0);
      // The server counts characters, from 1.
      int offset = position - 1 - SELECT.length() - OPENING.length();
      if (offset < 0 || Failures.NOT_PERMITTED.equals(failure.getSQLState())) {
        throw failure;
      }
      if (offset >= query.codePointCount(0, query.length())) {
        throw new SyncException(
            "The query ends too soon, at %s. Complete it."
                .formatted(QueryText.place(query, query.length())),
            failure);
      }
      String place = QueryText.place(query, query.offsetByCodePoints(0, offset));
      throw new SyncException(
          "The query fails at %s: %s".formatted(place, Failures.withHint(failure)), failure);
    }
  }
}
