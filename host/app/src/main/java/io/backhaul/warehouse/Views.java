package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.warehouse.Columns.CAUSE;
import static io.backhaul.warehouse.Columns.ENDED;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.given;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.when;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.source.Trait;
import io.backhaul.warehouse.Columns.Cause;
import io.backhaul.warehouse.Layout.Slot;
import io.backhaul.warehouse.Layout.Stored;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Name;
import org.jooq.Record;
import org.jooq.SelectSelectStep;
import org.jooq.impl.DSL;

/** The views that users query for one connection. They cost no space of their own. */
final class Views {
  private static final String HAS_DEPENDENTS = "2BP01";

  private final Warehouse warehouse;
  private final String connection;

  Views(Warehouse warehouse, String connection) {
    this.warehouse = warehouse;
    this.connection = connection;
  }

  void createFailures() {
    var r = SYNC_RUN;
    var x = SYNC_OUTCOME;
    Field<Long> first = r.RUN_NO.cast(Long.class).times(Columns.firstId(1));
    warehouse
        .sql()
        .createOrReplaceView(failures())
        .as(
            select(
                    r.SYNC_RUN_ID,
                    x.PRIMARY_KEY,
                    word(x.OPERATION).as(x.OPERATION),
                    x.ERROR_CODE,
                    x.ERROR_ORIGIN,
                    x.ERROR_REASON,
                    x.FAILED_AT)
                .from(r.join(x).on(x.ID.ge(first), x.ID.lt(first.plus(Columns.firstId(1)))))
                .where(r.CONNECTION_ID.eq(connection), r.IN_FAILURES.isTrue())
                .and(RowResult.FAILED))
        .execute();
  }

  void dropFailures() {
    dropUnlessUsed(failures());
  }

  /** The versions that were current after the run, and in mirror mode those that left in it. */
  void createSnapshot(RecordedRun run) {
    boolean withDeletes = run.state().mirrored().orElse(false);
    StateTables tables = run.tables(warehouse);
    Condition written = VERSION.lt(Columns.firstId(run.number() + 1));
    Condition left = ENDED.eq(run.number()).and(CAUSE.eq(code(Cause.LEFT)));
    Field<String> change =
        when(VERSION.ge(run.firstId()), word(OPERATION)).otherwise(inline("unchanged"));
    Field<String> changeOrDelete = when(left, inline(Operation.DELETE.word())).otherwise(change);
    warehouse
        .sql()
        .createOrReplaceView(snapshot(run.id()))
        .as(
            columns(run, change)
                .from(tables.current)
                .where(written)
                .unionAll(
                    columns(run, changeOrDelete)
                        .from(tables.history)
                        .where(written, ENDED.gt(run.number()).or(left.and(given(withDeletes))))))
        .execute();
  }

  /** Returns false if it has to stay. */
  boolean dropSnapshot(String runId) {
    return dropUnlessUsed(snapshot(runId));
  }

  /** After {@link Warehouse#beginDefining}, drops a view unless a user's view keeps it in use. */
  private boolean dropUnlessUsed(Name view) {
    if (warehouse.has(Trait.COMMITTING_DDL)) {
      warehouse.sql().dropViewIfExists(view).execute();
      return true;
    }
    Savepoint before = warehouse.call(() -> warehouse.session().jdbc().setSavepoint());
    try {
      warehouse.sql().dropViewIfExists(view).execute();
      return true;
    } catch (SyncException e) {
      if (!(e.getCause() instanceof SQLException cause
          && HAS_DEPENDENTS.equals(cause.getSQLState()))) {
        throw e;
      }
      warehouse.run(() -> warehouse.session().jdbc().rollback(before));
      return false;
    }
  }

  private SelectSelectStep<Record> columns(RecordedRun run, Field<String> operation) {
    Map<String, Field<?>> columns = new LinkedHashMap<>();
    for (Stored column : run.state().layout().columns()) {
      columns.putIfAbsent(
          column.name(), DSL.field("{0} as {1}", value(column), Columns.exactly(column.name())));
    }
    columns.put(warehouse.spelled("backhaul_key"), KEY.as("backhaul_key"));
    columns.put(warehouse.spelled("backhaul_operation"), operation.as("backhaul_operation"));
    return select(columns.values());
  }

  /** A deleted row may be older than its column's slot, and have the value in an earlier one. */
  private static Field<?> value(Stored column) {
    Slot newest = column.slot();
    Field<Object> value = newest.field();
    for (Slot earlier : column.slots().subList(1, column.slots().size())) {
      if (earlier.type().equals(newest.type())) {
        value = when(VERSION.lt(Columns.firstId(newest.since())), earlier.field()).otherwise(value);
        break;
      }
    }
    return DSL.field("cast({0} as {1})", value, DSL.raw(column.declaredType()));
  }

  private static Field<String> word(Field<Short> operation) {
    return when(operation.eq(code(Operation.INSERT)), inline(Operation.INSERT.word()))
        .when(operation.eq(code(Operation.UPDATE)), inline(Operation.UPDATE.word()))
        .otherwise(inline(Operation.DELETE.word()));
  }

  private Name failures() {
    return warehouse.name("rej_" + connection);
  }

  private Name snapshot(String runId) {
    return warehouse.name("snapshot_" + connection + "_" + runId);
  }
}
