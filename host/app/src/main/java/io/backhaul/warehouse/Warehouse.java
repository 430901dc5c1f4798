package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static java.util.Objects.requireNonNull;

import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Listed;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.Trait;
import io.backhaul.threads.Stop;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.ExecuteContext;
import org.jooq.ExecuteListener;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.conf.BackslashEscaping;
import org.jooq.conf.MappedSchema;
import org.jooq.conf.RenderMapping;
import org.jooq.conf.RenderNameCase;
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

  private final Source source;
  private final Session session;
  private final Dialect dialect;
  private final Set<Trait> traits;
  private final DSLContext sql;
  private final Scratch scratch = new Scratch(this);
  private final List<Runnable> afterCommit = new ArrayList<>();
  private Stop stop = new Stop();

  /** How many of its fence's commits this session is sure to see. */
  long commitsSeen;

  private Warehouse(Source source, Session session) {
    this.source = source;
    this.session = session;
    this.dialect = source.dialect();
    this.traits = dialect.traits();
    MappedSchema schema =
        new MappedSchema()
            .withInput(requireNonNull(SYNC_RUN.getSchema()).getName())
            .withOutput(source.stateSchema());
    // Values are inlined: CREATE ... AS takes no parameters, and the planner should see ranges.
    Settings settings =
        new Settings()
            .withExecuteLogging(false)
            .withFetchWarnings(false)
            .withRenderLocale(Locale.ROOT)
            .withRenderNameCase(
                has(Trait.UPPER_CASE_NAMES) ? RenderNameCase.UPPER : RenderNameCase.AS_IS)
            .withBackslashEscaping(
                has(Trait.BACKSLASH_ESCAPES) ? BackslashEscaping.ON : BackslashEscaping.OFF)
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

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  DSLContext sql() {
    return sql;
  }

  Scratch scratch() {
    return scratch;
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
    afterCommit.forEach(Runnable::run);
    afterCommit.clear();
    return result;
  }

  /** Makes the DDL that follows part of the next transaction, where it can be. */
  void beginDefining() {
    if (!has(Trait.COMMITTING_DDL)) {
      run(() -> session.jdbc().setAutoCommit(false));
    }
  }

  /** Runs DDL within this transaction, or else just after it, where a crash may leave it undone. */
  void defineLast(Runnable ddl) {
    if (has(Trait.COMMITTING_DDL)) {
      afterCommit.add(ddl);
    } else {
      ddl.run();
    }
  }

  /** Undoes work that wrote only temporary tables. */
  void rollback() {
    if (has(Trait.COMMITTING_DDL)) {
      scratch.drop();
      return;
    }
    run(() -> session.jdbc().rollback());
    run(() -> session.jdbc().setAutoCommit(true));
    scratch.forget();
  }

  /** One of the host's own names, as the warehouse has it. */
  String spelled(String name) {
    return has(Trait.UPPER_CASE_NAMES) ? name.toUpperCase(Locale.ROOT) : name;
  }

  /** A name in the state schema. */
  Name name(String object) {
    return DSL.name(source.stateSchema(), object);
  }

  /** Tells the planner of rows just written, if they are enough for a bad plan to matter. */
  void analyze(Table<?> table, long written) {
    if (written >= 500) {
      run(() -> session.analyze(sql.render(table)));
    }
  }

  /** Likewise for a table that is joined only by its indexes, which serve well up to many rows. */
  void analyzeIndexed(Table<?> table, long written) {
    if (written >= 50_000) {
      analyze(table, written);
    }
  }

  void load(Table<?> table, List<Field<?>> columns, List<Object[]> rows) {
    List<String> names = columns.stream().map(column -> spelled(column.getName())).toList();
    run(() -> session.load(sql.render(table), names, rows));
  }

  /** Not every warehouse takes EXISTS outside a WHERE clause. */
  boolean exists(Table<?> table, Condition which) {
    return sql.selectOne().from(table).where(which).limit(1).fetchOptional().isPresent();
  }

  long count(Select<?> rows) {
    return sql.select(DSL.count().coerce(Long.class))
        .from(rows.asTable("counted"))
        .fetchSingle()
        .value1();
  }

  /** Numbers rows from 1 in the order in which they lie, or by the key where they have none. */
  Field<Integer> rowNumber(Field<String> key) {
    return has(Trait.COLUMNAR) ? DSL.rowNumber().over().orderBy(key) : DSL.rowNumber().over();
  }

  private void explain(ExecuteContext statement) {
    if (statement.sqlException() != null) {
      statement.exception(source.explain(statement.sqlException()));
    }
  }
}
