package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static java.util.Objects.requireNonNull;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Listed;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.sync.Stop;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.ExecuteContext;
import org.jooq.ExecuteListener;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.conf.MappedSchema;
import org.jooq.conf.RenderMapping;
import org.jooq.conf.Settings;
import org.jooq.conf.StatementType;
import org.jooq.impl.DSL;
import org.jooq.impl.DefaultConfiguration;

/** One session with a source, in which every failure comes with the plugin's explanation. */
public final class Warehouse implements AutoCloseable {
  /** A call that JDBC may fail. */
  interface Call<T> {
    T run() throws SQLException;
  }

  /** The same, with no result. */
  interface Action {
    void run() throws SQLException;
  }

  private static final String HAS_DEPENDENTS = "2BP01";

  private final Source source;
  private final Session session;
  private final Dialect dialect;
  private final DSLContext sql;
  private final List<Table<?>> scratch = new ArrayList<>();
  private Stop stop = new Stop();

  private Warehouse(Source source, Session session) {
    this.source = source;
    this.session = session;
    this.dialect = source.dialect();
    MappedSchema schema =
        new MappedSchema()
            .withInput(requireNonNull(SYNC_RUN.getSchema()).getName())
            .withOutput(source.stateSchema());
    // Values are inlined: CREATE ... AS takes no parameters, and the planner should see ranges.
    Settings settings =
        new Settings()
            .withExecuteLogging(false)
            .withFetchWarnings(false)
            .withStatementType(StatementType.STATIC_STATEMENT)
            .withRenderMapping(new RenderMapping().withSchemata(schema));
    this.sql =
        new DefaultConfiguration()
            .set(session.jdbc())
            .set(SQLDialect.valueOf(dialect.family()))
            .set(settings)
            .set(ExecuteListener.onStart(statement -> stop.check()).onException(this::explain))
            .dsl();
  }

  /** For work that needs no lease. */
  public static Warehouse open(Source source) {
    return new Warehouse(source, explained(source, source::open));
  }

  static Warehouse open(Source source, Lease lease) {
    return new Warehouse(source, explained(source, lease::open));
  }

  static <T> T explained(Source source, Call<T> call) {
    try {
      return call.run();
    } catch (SQLException e) {
      throw source.explain(e);
    }
  }

  /** From now on, starts no statement once this says to stop. */
  public void obey(Stop signal) {
    stop = signal;
  }

  /** What could be a model, which the host's own tables are not. */
  public List<Listed> tables() {
    return call(session::tables).stream()
        .filter(table -> !table.schema().equals(source.stateSchema()))
        .toList();
  }

  /** From any thread, makes the statement in progress fail. */
  public void cancel() {
    session.cancel();
  }

  @Override
  public void close() {
    session.close();
  }

  Source source() {
    return source;
  }

  Session session() {
    return session;
  }

  Dialect dialect() {
    return dialect;
  }

  DSLContext sql() {
    return sql;
  }

  <T> T call(Call<T> call) {
    return explained(source, call);
  }

  void run(Action action) {
    call(
        () -> {
          action.run();
          return true;
        });
  }

  /** Commits the work. After a failure the session is fit only for closing. */
  <T> T transaction(Supplier<T> work) {
    run(() -> session.jdbc().setAutoCommit(false));
    T result = work.get();
    run(() -> session.jdbc().commit());
    run(() -> session.jdbc().setAutoCommit(true));
    return result;
  }

  /** Within a transaction, drops a view. Returns false if a user's own view keeps it in use. */
  boolean dropUnlessUsed(Name view) {
    Savepoint before = call(() -> session.jdbc().setSavepoint());
    try {
      sql.dropViewIfExists(view).execute();
      return true;
    } catch (SyncException e) {
      if (!(e.getCause() instanceof SQLException cause
          && HAS_DEPENDENTS.equals(cause.getSQLState()))) {
        throw e;
      }
      run(() -> session.jdbc().rollback(before));
      return false;
    }
  }

  void rollback() {
    run(() -> session.jdbc().rollback());
    run(() -> session.jdbc().setAutoCommit(true));
  }

  /** A name in the state schema. */
  Name name(String object) {
    return DSL.name(source.stateSchema(), object);
  }

  /** Names a temporary table that {@link #dropScratch} will drop. */
  private Table<?> scratch(String name) {
    Table<?> table = DSL.table(DSL.name("backhaul_" + name));
    scratch.add(table);
    return table;
  }

  Scratch scratch(String name, Select<?> rows) {
    Table<?> table = scratch(name);
    long count = sql.createTemporaryTable(table).as(rows).execute();
    analyze(table, count);
    return new Scratch(table, count);
  }

  /** Runs a query that holds the user's SQL, and so must not be able to write, into a table. */
  Scratch stage(List<Field<?>> columns, Select<?> rows) {
    Table<?> table = scratch("model");
    sql.createTemporaryTable(table).columns(columns).execute();
    long count = call(() -> session.stage(sql.renderInlined(DSL.insertInto(table).select(rows))));
    analyze(table, count);
    return new Scratch(table, count);
  }

  /** Frees their space, since a session may last as long as a slow delivery. */
  void dropScratch() {
    scratch.forEach(table -> sql.dropTable(table).execute());
    scratch.clear();
  }

  /** A temporary table, and how many rows it has. */
  record Scratch(Table<?> table, long rows) {}

  /** Tells the planner of rows just written, if they are enough for a bad plan to matter. */
  void analyze(Table<?> table, long written) {
    if (written >= 500) {
      run(() -> session.analyze(sql.render(table)));
    }
  }

  long count(Select<?> rows) {
    return sql.select(DSL.count().coerce(Long.class))
        .from(rows.asTable("counted"))
        .fetchSingle()
        .value1();
  }

  /** Fills in one of the dialect's templates. */
  static Field<Object> template(String template, Collection<? extends Field<?>> arguments) {
    return DSL.field("(" + template + ")", arguments.toArray(Field<?>[]::new));
  }

  private void explain(ExecuteContext statement) {
    if (statement.sqlException() != null) {
      statement.exception(source.explain(statement.sqlException()));
    }
  }
}
