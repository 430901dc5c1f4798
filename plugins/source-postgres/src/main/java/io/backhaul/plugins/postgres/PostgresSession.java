package io.backhaul.plugins.postgres;

import io.backhaul.spi.source.Listed;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Row;
import io.backhaul.spi.source.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

final class PostgresSession implements Session {
  private final Connection connection;
  private final PGConnection postgres;
  private final String user;
  private volatile boolean canceled;

  PostgresSession(Connection connection, String user) throws SQLException {
    this.connection = connection;
    this.postgres = connection.unwrap(PGConnection.class);
    this.user = user;
  }

  /** Fixes how values are written, and suits the planner to a few large statements. */
  static String setup(String workMemory, String maintenanceMemory) {
    // At this tuple cost a large join goes parallel, but a plain scan does not.
    // At this page cost a hundredth of a table is found by its index.
    // The last setting stops the query of a killed worker. Not every platform has it.
    return """
    set timezone = 'UTC';
    set datestyle = 'ISO';
    set intervalstyle = 'iso_8601';
    set extra_float_digits = 3;
    set bytea_output = 'hex';
    set standard_conforming_strings = on;
    set default_transaction_isolation = 'read committed';
    set idle_session_timeout = 0;
    set jit = off;
    set synchronize_seqscans = off;
    set parallel_tuple_cost = 0.01;
    set random_page_cost = 1.1;
    set default_statistics_target = 10;
    set work_mem = '%s';
    set maintenance_work_mem = '%s';
    do $$ begin
      set client_connection_check_interval = '1s';
    exception when invalid_parameter_value then null;
    end $$
    """
        .formatted(workMemory, maintenanceMemory);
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
        select n.nspname, format('%I.%I', n.nspname, c.relname), c.relkind in ('v', 'm')
        from pg_class c join pg_namespace n on n.oid = c.relnamespace
        where c.relkind in ('r', 'p', 'v', 'm', 'f') and not c.relispartition
          and n.nspname <> 'information_schema' and not starts_with(n.nspname, 'pg_')
          and has_schema_privilege(n.oid, 'usage') and has_any_column_privilege(c.oid, 'select')
        order by n.nspname, c.relname
        """,
        row -> new Listed(row.getString(1), row.getString(2), row.getBoolean(3)));
  }

  @Override
  public Relation begin(Model model) throws SQLException {
    connection.setAutoCommit(true);
    return model instanceof Model.Table table
        ? new TableModel(connection, table.name(), user).begin()
        : QueryModel.begin(connection, ((Model.Query) model).sql());
  }

  @Override
  public long stage(String insert) throws SQLException {
    return ReadOnly.run(connection, () -> Statements.execute(connection, insert));
  }

  @Override
  public void read(String select, List<String> types, Consumer<Row> consumer) throws SQLException {
    canceled = false;
    BinaryRow row = new BinaryRow(types);
    CopyOut copy = postgres.getCopyAPI().copyOut("copy (\n" + select + "\n) to stdout binary");
    try {
      for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
        // Megabytes of rows may lie ahead of the server's answer to a cancel.
        if (!canceled && row.moveTo(message)) {
          consumer.accept(row);
        }
      }
    } finally {
      if (copy.isActive()) {
        // Otherwise the driver would make any later call wait for ever for the copy to end.
        close();
      }
    }
    if (canceled) {
      throw new SQLException("canceling statement due to user request", Failures.CANCELED);
    }
  }

  @Override
  public void load(String table, List<String> columns, List<Object[]> rows) throws SQLException {
    new TextLoader(postgres).load(table, columns, rows);
  }

  @Override
  public void analyze(String table) throws SQLException {
    // Autovacuum, or the open diff of another connection, may have a shared table.
    Statements.execute(connection, "analyze (skip_locked) " + table);
  }

  @Override
  public void reclaim(String table) throws SQLException {
    // Truncating would wait for, and then block, whoever is reading a snapshot.
    Statements.execute(connection, "vacuum (truncate false, skip_locked) " + table);
  }

  @Override
  public boolean mayHoldLargeRows(String table) throws SQLException {
    return Statements.holds(
        connection,
        """
        select relkind not in ('r', 'm') or relhassubclass or pg_relation_size(reltoastrelid) > 0
        from pg_class where oid = cast(cast(? as text) as regclass)
        """,
        table);
  }

  @Override
  public void cancel() {
    canceled = true;
    try {
      postgres.cancelQuery();
    } catch (SQLException closed) {
      // A closed session has no statement in progress.
    }
  }

  @Override
  public void close() {
    Statements.hangUp(connection);
  }
}
