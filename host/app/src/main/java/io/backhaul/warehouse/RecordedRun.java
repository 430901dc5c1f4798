package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.sql.warehouse.Tables.SYNC_STATE;

import io.backhaul.definition.Pipeline;
import io.backhaul.json.Records;
import io.backhaul.sql.warehouse.tables.records.SyncRunRecord;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/**
 * A run whose diff is in the warehouse.
 *
 * @param closed whether its outcomes are final
 * @param uncertain whether a worker died during it, so that any unsent row may have been sent
 */
public record RecordedRun(
    int number,
    String id,
    String connection,
    String stateId,
    State state,
    Diff diff,
    long paidBefore,
    boolean closed,
    boolean uncertain,
    boolean hasSnapshot,
    boolean hasValues,
    boolean hasOperations) {

  /** Empty if the run stopped before its diff, or retention has removed it. */
  public static Optional<RecordedRun> find(Warehouse warehouse, String runId) {
    return StateSchema.ready(warehouse) ? byId(warehouse, runId) : Optional.empty();
  }

  static Optional<RecordedRun> byId(Warehouse warehouse, String runId) {
    return where(warehouse, SYNC_RUN.SYNC_RUN_ID.eq(runId));
  }

  /** The run that holds the connection's state. */
  static Optional<RecordedRun> last(Warehouse warehouse, String connection) {
    return where(
        warehouse,
        SYNC_RUN.RUN_NO.eq(
            DSL.select(DSL.max(SYNC_STATE.LAST_RUN))
                .from(SYNC_STATE)
                .where(SYNC_STATE.CONNECTION_ID.eq(connection))));
  }

  /** The connection's latest run even if it has been reset since, but not if it was deleted. */
  static Optional<RecordedRun> latest(Warehouse warehouse, String connection) {
    var r = SYNC_RUN.as("r");
    return where(
        warehouse,
        SYNC_RUN.RUN_NO.eq(
            DSL.select(DSL.max(r.RUN_NO))
                .from(r)
                .where(
                    r.CONNECTION_ID.eq(connection),
                    r.HAS_VALUES.isTrue().or(r.HAS_SNAPSHOT.isTrue()))));
  }

  private static Optional<RecordedRun> where(Warehouse warehouse, Condition condition) {
    return warehouse.sql().fetchOptional(SYNC_RUN, condition).map(RecordedRun::of);
  }

  static RecordedRun of(SyncRunRecord row) {
    return new RecordedRun(
        row.getRunNo(),
        row.getSyncRunId(),
        row.getConnectionId(),
        row.getStateId(),
        Records.read(row.getState(), State.class),
        Records.read(row.getDiff(), Diff.class),
        row.getPaidBefore(),
        row.getFinishedAt() != null,
        row.getUncertain(),
        row.getHasSnapshot(),
        row.getHasValues(),
        row.getHasOperations());
  }

  /** Whether neither the connection nor the destination's identity has changed since the diff. */
  public boolean fits(Pipeline pipeline) {
    return state.definition().equals(pipeline.connection().digest())
        && Identity.sameDestination(state.identity(), pipeline);
  }

  /** How many of its first operations have an outcome in the warehouse. */
  public long settled() {
    return paidBefore - firstId();
  }

  long firstId() {
    return Columns.firstId(number);
  }

  StateTables tables(Warehouse warehouse) {
    return new StateTables(warehouse, connection, stateId);
  }
}
