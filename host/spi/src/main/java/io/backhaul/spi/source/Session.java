package io.backhaul.spi.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A database session whose zone, locale and styles are fixed, so that none of them can change a
 * value. One thread uses it at a time; only {@link #cancel} may come from another. Table names in
 * arguments are rendered SQL, already qualified and quoted.
 */
public interface Session extends AutoCloseable {
  /** In auto-commit mode when the session opens. The host runs its own statements on it. */
  Connection jdbc();

  /** The tables and views that the login may read, apart from the warehouse's own, by name. */
  List<Listed> tables() throws SQLException;

  /**
   * Starts a transaction, by turning auto-commit off, and describes the model without reading any
   * of it. The host ends the transaction. With {@link Trait#COMMITTING_DDL} it only describes.
   *
   * @throws io.backhaul.spi.SyncException if the model is missing or is not a single query
   */
  Relation begin(Model model) throws SQLException;

  /**
   * Within the open transaction, runs a statement that holds the user's SQL and fills a temporary
   * table. The text is sent as it is, with no JDBC parameters or escapes. Any other write fails.
   *
   * @return how many rows it inserted
   */
  long stage(String insert) throws SQLException;

  /**
   * Streams a query's rows in constant memory. If the consumer throws, the query is abandoned and
   * the session is fit only for closing.
   *
   * @param select has no parameters, and each of its columns has been through {@link
   *     Dialect#readable}
   * @param types each column's {@link Column#storedType}, or a type that the dialect names
   */
  void read(String select, List<String> types, Consumer<Row> consumer) throws SQLException;

  /**
   * Inserts many rows at once, within the open transaction if there is one.
   *
   * @param rows of String, Long, Integer, Short, Boolean, Instant or null. No text holds NUL
   */
  void load(String table, List<String> columns, List<Object[]> rows) throws SQLException;

  /** Does whatever helps the planner with a table that was just filled. */
  void analyze(String table) throws SQLException;

  /** Outside a transaction, makes the space of a table's deleted rows reusable. */
  void reclaim(String table) throws SQLException;

  /** False only if no row of the table can be larger than a few megabytes. Must be cheap. */
  boolean mayHoldLargeRows(String table) throws SQLException;

  /** Makes the statement in progress, if there is one, fail promptly. Never throws. */
  void cancel();

  /** Rolls back what is uncommitted. Never throws. */
  @Override
  void close();
}
