package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.sql.warehouse.Tables.SYNC_STATE;

import io.backhaul.definition.ConnectionDefinition.Retention;
import io.backhaul.json.Records;
import io.backhaul.spi.source.Trait;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps what a reading found, all or nothing. DDL comes first, as part of the reading's transaction
 * if it has one. If not, the DDL only adds things under names that are never given out twice, so
 * neither a crash nor a replaced run can leave anything in a successor's way.
 */
final class Recording {
  private final Warehouse warehouse;
  private final Fence fence;
  private final Reading reading;
  private final Views views;
  private final boolean ddlCommits;

  Recording(Warehouse warehouse, Fence fence, Reading reading) {
    this.warehouse = warehouse;
    this.fence = fence;
    this.reading = reading;
    views = new Views(warehouse, fence.connection());
    ddlCommits = warehouse.has(Trait.COMMITTING_DDL);
  }

  RecordedRun commit(Ledger.Order order, Retention retention) {
    String stateId =
        reading
            .last
            .map(RecordedRun::stateId)
            .orElse(order.runId() + (ddlCommits ? fence.mark() : ""));
    StateTables tables = new StateTables(warehouse, fence.connection(), stateId);
    define(tables);
    Changes.Writer writer = reading.changes.prepare();
    Supplier<Optional<RecordedRun>> work =
        () -> {
          int runNo = addRun(order, retention, stateId);
          keep(runNo, reading.next(writer.write(tables, runNo, retention.failures())));
          Optional<RecordedRun> run = RecordedRun.byId(warehouse, order.runId());
          // Otherwise the snapshot waits for the run to close, and scratch for the session to.
          if (!ddlCommits) {
            run.filter(RecordedRun::hasSnapshot).ifPresent(views::createSnapshot);
            warehouse.scratch().drop();
          }
          return run;
        };
    return fence.transaction(warehouse, work).orElseThrow();
  }

  private void define(StateTables tables) {
    Layout layout = reading.binding.layout;
    if (reading.last.isEmpty()) {
      tables.create(layout, reading.binding.tracked);
      views.createFailures();
      return;
    }
    RecordedRun last = reading.last.get();
    Layout before = last.state().layout();
    if (ddlCommits && layout.slotCount() > before.slotCount()) {
      // Should this diff never commit, the next may want other types under the same numbers.
      String state = Records.write(last.state().with(before.abandoning(layout.slotCount())));
      fence.transaction(
          warehouse,
          () ->
              warehouse
                  .sql()
                  .update(SYNC_RUN)
                  .set(SYNC_RUN.STATE, state)
                  .where(SYNC_RUN.RUN_NO.eq(last.number()))
                  .execute());
    }
    tables.addSlots(before, layout);
  }

  private int addRun(Ledger.Order order, Retention retention, String stateId) {
    var r = SYNC_RUN;
    warehouse
        .sql()
        .insertInto(r)
        .set(r.CONNECTION_ID, fence.connection())
        .set(r.SYNC_RUN_ID, order.runId())
        .set(r.STATE_ID, stateId)
        .set(r.STARTED_AT, Columns.instant(order.startedAt()))
        .set(r.STATE, "")
        .set(r.DIFF, Records.write(reading.changes.diff()))
        .set(r.PAID_BEFORE, 0L)
        .set(r.FOLDED, 0)
        .set(r.UNCERTAIN, false)
        .set(r.IN_LOG, retention.log())
        .set(r.IN_FAILURES, retention.failures())
        .set(r.HAS_SNAPSHOT, retention.snapshots())
        .set(r.HAS_VALUES, true)
        .set(r.HAS_OPERATIONS, true)
        .execute();
    return warehouse.sql().fetchValue(r.RUN_NO, r.SYNC_RUN_ID.eq(order.runId()));
  }

  private void keep(int runNo, State state) {
    var r = SYNC_RUN;
    warehouse
        .sql()
        .update(r)
        .set(r.STATE, Records.write(state))
        .set(r.PAID_BEFORE, Columns.firstId(runNo))
        .where(r.RUN_NO.eq(runNo))
        .execute();
    warehouse
        .sql()
        .update(SYNC_STATE)
        .set(SYNC_STATE.LAST_RUN, runNo)
        .where(SYNC_STATE.CONNECTION_ID.eq(fence.connection()))
        .execute();
  }
}
