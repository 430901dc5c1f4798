package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.sql.warehouse.Tables.SYNC_STATE;

import io.backhaul.definition.ConnectionDefinition.Retention;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.source.Trait;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.Scope;
import io.backhaul.threads.Stop;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Every change to a connection's state, each in one fenced transaction. */
public final class Ledger {
  /**
   * The outcomes that a run has journaled.
   *
   * @param settledBefore the first position that has no outcome in these groups
   * @param group reads a group, by its index
   */
  public record Journaled(int groups, int settledBefore, IntFunction<OutcomeGroup> group) {}

  /** What a run asks of its diff. */
  public record Order(String runId, Scope scope, Optional<String> approves, Instant startedAt) {}

  /** The changes that a run has counted and the destination has not confirmed. */
  public record Owed(long upserts, long deletes) {}

  private final Warehouse warehouse;
  private final Fence fence;

  public Ledger(Warehouse warehouse, Fence fence) {
    this.warehouse = warehouse;
    this.fence = fence;
  }

  /** Migrates the state schema if need be, and shuts out earlier holders. */
  public void takeOver(Stop stop) {
    StateSchema.migrate(warehouse, stop);
    fence.raise(warehouse);
  }

  /** Whether the source has ever kept state. */
  public boolean exists() {
    return StateSchema.started(warehouse);
  }

  public Optional<RecordedRun> last() {
    return RecordedRun.last(warehouse, fence.connection());
  }

  public Optional<RecordedRun> find(String runId) {
    return fence.raised() ? RecordedRun.byId(warehouse, runId) : RecordedRun.find(warehouse, runId);
  }

  /** Reads the model and records its new versions and debts, all or nothing. */
  public RecordedRun diff(Pipeline pipeline, Order order, Instant now) {
    last().ifPresent(run -> run.tables(warehouse).indexKeys(run.diff().matched()));
    Reading reading = new Reading(warehouse, pipeline, order.scope(), true, order.approves(), now);
    return new Recording(warehouse, fence, reading)
        .commit(order, pipeline.connection().retention());
  }

  /** Does what a first load left for later, unless it has been done. */
  public void completeLoad(RecordedRun run) {
    if (!run.diff().loaded()) {
      return;
    }
    fence.transaction(
        warehouse,
        () -> {
          var o = SYNC_OPERATION;
          if (!warehouse.exists(o, o.ID.eq(run.firstId()))) {
            var operations = FirstLoad.operations(warehouse, run);
            warehouse
                .sql()
                .insertInto(o, o.fields(operations.fields()))
                .select(operations)
                .execute();
            warehouse.analyze(o, run.diff().added());
          }
          return run;
        });
  }

  /** After a first load. The next diff builds the same indexes if this was not reached. */
  public void index(RecordedRun run) {
    if (run.diff().loaded()) {
      StateTables tables = run.tables(warehouse);
      tables.indexKeys(run.diff().matched());
      warehouse.analyze(tables.current, run.diff().added());
    }
  }

  /** Records that a worker died during this run. */
  public void doubt(RecordedRun run) {
    fence.transaction(warehouse, () -> set(run, SYNC_RUN.UNCERTAIN, DSL.inline(true)));
  }

  /** Pays the debts that these outcomes confirm, and records the failures. */
  public void fold(RecordedRun run, Journaled journal) {
    fence.transaction(warehouse, () -> new Fold(warehouse, run).write(journal));
  }

  /**
   * Folds for the last time.
   *
   * @param broken whether the destination failed as a whole, so that no rejection is a row's fault
   */
  public void close(RecordedRun run, Journaled journal, boolean broken, Instant at) {
    completeLoad(run);
    if (run.hasSnapshot() && warehouse.has(Trait.COMMITTING_DDL)) {
      // It could not be part of the diff, and every run is closed, if only by its successor.
      new Views(warehouse, fence.connection()).createSnapshot(run);
    }
    fence.transaction(
        warehouse,
        () -> {
          new Fold(warehouse, run).write(journal);
          if (broken) {
            warehouse
                .sql()
                .update(SYNC_OUTCOME)
                .set(SYNC_OUTCOME.JUDGED, false)
                .where(Columns.inRun(SYNC_OUTCOME.ID, run.number()), SYNC_OUTCOME.JUDGED.isTrue())
                .execute();
          }
          return set(run, SYNC_RUN.FINISHED_AT, Columns.instant(at));
        });
  }

  public Map<String, String> memory() {
    return Fold.memory(warehouse, fence.connection());
  }

  public Owed owed() {
    return last()
        .map(
            run ->
                new Owed(
                    Outstanding.count(warehouse, run, Columns.OPERATION.ne(Columns.DELETE)),
                    Outstanding.count(warehouse, run, Columns.OPERATION.eq(Columns.DELETE))))
        .orElse(new Owed(0, 0));
  }

  /** Forgets the state. Its tables stay for as long as exports and snapshots need them. */
  public void reset() {
    fence.transaction(
        warehouse,
        () ->
            warehouse
                .sql()
                .update(SYNC_STATE)
                .setNull(SYNC_STATE.LAST_RUN)
                .setNull(SYNC_STATE.MEMORY)
                .where(SYNC_STATE.CONNECTION_ID.eq(fence.connection()))
                .execute());
  }

  /** Drops what the settings no longer keep. */
  public void prune(Retention retention, Instant now) {
    new Pruning(warehouse, fence, last()).expire(retention, now);
  }

  /** Forgets the state and drops the connection's own tables and views. The log stays. */
  public void retire() {
    reset();
    new Pruning(warehouse, fence, Optional.empty()).retire();
  }

  private <T> int set(RecordedRun run, Field<T> column, Field<T> value) {
    return warehouse
        .sql()
        .update(SYNC_RUN)
        .set(column, value)
        .where(SYNC_RUN.RUN_NO.eq(run.number()))
        .execute();
  }
}
