package io.backhaul.plugins.snowflake;

import static java.util.stream.Collectors.joining;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Listed;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Row;
import io.backhaul.spi.source.Session;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

final class SnowflakeSession implements Session {
  private static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSSSSSxxx", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Connection connection;
  private final Failures failures;
  private volatile Optional<Statement> latest = Optional.empty();
  private volatile boolean canceled;

  SnowflakeSession(Connection driver, Failures failures) {
    this.connection = watched(driver);
    this.failures = failures;
  }

  @Override
  public Connection jdbc() {
    return connection;
  }

  @Override
  public List<Listed> tables() throws SQLException {
    return Statements.query(
        connection,
        """
        select table_schema, table_name, table_type from information_schema.tables
        where table_schema <> 'INFORMATION_SCHEMA' order by 1, 2""",
        row ->
            new Listed(
                row.getString(1),
                Names.typed(row.getString(1)) + "." + Names.typed(row.getString(2)),
                row.getString(3).endsWith("VIEW")));
  }

  /** No model is stable: each statement sees the latest commit, and keys are not enforced. */
  @Override
  public Relation begin(Model model) throws SQLException {
    String relation =
        model instanceof Model.Table table
            ? Names.table(table.name())
            : "(\n" + QueryText.statement(((Model.Query) model).sql()) + "\n)";
    try (Statement statement = connection.createStatement();
        ResultSet none = statement.executeQuery("select * from " + relation + " limit 0")) {
      return new Relation(relation, Columns.of(none.getMetaData()), false, List.of());
    } catch (SQLException failure) {
      Optional<String> mistake = failures.inModel(failure, model);
      if (mistake.isPresent()) {
        throw new SyncException(mistake.get(), failure);
      }
      throw failure;
    }
  }

  @Override
  public long stage(String insert) throws SQLException {
    return Statements.execute(connection, insert);
  }

  @Override
  public void read(String select, List<String> types, Consumer<Row> consumer) throws SQLException {
    canceled = false;
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(select)) {
      ResultRow row = new ResultRow(types);
      while (!canceled && row.moveToNext(result)) {
        consumer.accept(row);
      }
    }
    if (canceled) {
      throw new SQLException("SQL execution canceled", Failures.CANCELED);
    }
  }

  /** As one statement with an array for each column. Snowflake converts the texts. */
  @Override
  public void load(String table, List<String> columns, List<Object[]> rows) throws SQLException {
    String insert =
        "insert into %s (%s) values (%s)"
            .formatted(
                table,
                columns.stream().map(Names::quoted).collect(joining(", ")),
                String.join(", ", Collections.nCopies(columns.size(), "?")));
    try (PreparedStatement statement = connection.prepareStatement(insert)) {
      for (Object[] row : rows) {
        for (int column = 0; column < row.length; column++) {
          Object value = row[column] instanceof Instant at ? INSTANT.format(at) : row[column];
          statement.setString(column + 1, value == null ? null : value.toString());
        }
        statement.addBatch();
      }
      statement.executeBatch();
    }
  }

  @Override
  public void analyze(String table) {
    // Snowflake keeps its statistics as it writes.
  }

  @Override
  public void reclaim(String table) {
    // It rewrites the partitions that a delete touches.
  }

  @Override
  public boolean mayHoldLargeRows(String table) {
    return true;
  }

  @Override
  public void cancel() {
    canceled = true;
    Optional<Statement> running = latest;
    try {
      if (running.isPresent()) {
        running.get().cancel();
      }
    } catch (SQLException closed) {
      // A closed statement is not in progress.
    }
  }

  @Override
  public void close() {
    Statements.hangUp(connection);
  }

  /** The driver cancels a statement, not a connection, and the host makes statements too. */
  private Connection watched(Connection driver) {
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(driver, arguments);
                if (result instanceof Statement statement) {
                  latest = Optional.of(statement);
                }
                return result;
              } catch (InvocationTargetException thrown) {
                throw thrown.getTargetException();
              }
            });
  }
}
