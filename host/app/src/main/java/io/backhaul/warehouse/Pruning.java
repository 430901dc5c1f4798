package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.warehouse.Columns.ENDED;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.at;
import static org.jooq.impl.DSL.select;

import io.backhaul.definition.ConnectionDefinition.Retention;
import io.backhaul.spi.source.Trait;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Drops what retention no longer keeps, and never what the next diff needs. */
public final class Pruning {
  /** How long a run's rows can be exported with their values. */
  public static final Duration VALUES_KEPT = Duration.ofDays(7);

  private static final Condition NEEDS_VERSIONS =
      SYNC_RUN.HAS_VALUES.isTrue().or(SYNC_RUN.HAS_SNAPSHOT.isTrue());

  private static final int RUNS_A_DELETE = 500;

  private final Warehouse warehouse;
  private final Fence fence;
  private final String connection;
  private final Optional<RecordedRun> last;
  private final Views views;
  private final Condition ours;

  /** The last run's operations are debts, so it outlasts every setting. */
  private final Condition earlier;

  Pruning(Warehouse warehouse, Fence fence, Optional<RecordedRun> last) {
    this.warehouse = warehouse;
    this.fence = fence;
    this.connection = fence.connection();
    this.last = last;
    views = new Views(warehouse, connection);
    ours = SYNC_RUN.CONNECTION_ID.eq(connection);
    earlier = ours.and(SYNC_RUN.RUN_NO.ne(last.map(RecordedRun::number).orElse(0)));
  }

  void expire(Retention retention, Instant now) {
    warehouse.beginDefining();
    prune(
        retention.snapshots() ? retention.keep() : 0,
        before(now.minus(Duration.ofDays(retention.logDays()))),
        before(now.minus(Duration.ofDays(retention.failureDays()))),
        before(now.minus(VALUES_KEPT)));
    reclaim();
  }

  void retire() {
    warehouse.beginDefining();
    views.dropFailures();
    prune(0, DSL.falseCondition(), DSL.noCondition(), DSL.noCondition());
  }

  /** Lets new versions reuse the space of old ones, long before the warehouse would. */
  private void reclaim() {
    if (last.filter(run -> run.state().needsReclaiming()).isPresent()) {
      String current = warehouse.sql().render(last.get().tables(warehouse).current);
      warehouse.run(() -> warehouse.session().reclaim(current));
    }
  }

  /** Views go before the rows that name them, and tables after, so a crash strands neither. */
  private void prune(int snapshots, Condition log, Condition failures, Condition values) {
    List<String> dropped = dropSnapshots(snapshots);
    // A crash can leave tables that no run names. Listed before the fence, none is a successor's.
    Set<String> states =
        warehouse.has(Trait.COMMITTING_DDL) ? StateTables.present(warehouse, connection) : states();
    fence.transaction(
        warehouse,
        () -> {
          Optional<Integer> oldestBefore = oldestNeeded();
          clear(SYNC_RUN.IN_LOG, ours.and(log));
          clear(SYNC_RUN.IN_FAILURES, ours.and(failures));
          clear(SYNC_RUN.HAS_SNAPSHOT, SYNC_RUN.SYNC_RUN_ID.in(dropped));
          clear(SYNC_RUN.HAS_VALUES, earlier.and(values));
          dropOperations();
          dropTables(states, states());
          oldestNeeded()
              .filter(it -> !oldestBefore.equals(Optional.of(it)))
              .ifPresent(this::dropVersions);
          return dropped;
        });
  }

  private List<String> dropSnapshots(int kept) {
    List<String> newestFirst =
        warehouse
            .sql()
            .select(SYNC_RUN.SYNC_RUN_ID)
            .from(SYNC_RUN)
            .where(ours, SYNC_RUN.HAS_SNAPSHOT.isTrue())
            .orderBy(SYNC_RUN.RUN_NO.desc())
            .fetch(SYNC_RUN.SYNC_RUN_ID);
    return newestFirst.stream().skip(kept).filter(views::dropSnapshot).toList();
  }

  private void dropTables(Set<String> states, Set<String> inUse) {
    for (String id : states) {
      if (!inUse.contains(id)) {
        warehouse.defineLast(new StateTables(warehouse, connection, id)::drop);
      }
    }
  }

  private void dropOperations() {
    Condition unread = earlier.and(SYNC_RUN.IN_LOG.isFalse()).and(SYNC_RUN.HAS_VALUES.isFalse());
    if (delete(SYNC_OPERATION, SYNC_OPERATION.ID, unread.and(SYNC_RUN.HAS_OPERATIONS.isTrue()))) {
      clear(SYNC_RUN.HAS_OPERATIONS, unread);
    }
    Condition spent =
        unread.and(SYNC_RUN.IN_FAILURES.isFalse()).and(SYNC_RUN.HAS_SNAPSHOT.isFalse());
    if (delete(SYNC_OUTCOME, SYNC_OUTCOME.ID, spent)) {
      warehouse.sql().deleteFrom(SYNC_RUN).where(spent).execute();
    }
  }

  /** Deletes the rows of some runs, and says whether there were any such runs. */
  private boolean delete(Table<?> table, Field<Long> id, Condition whichRuns) {
    List<Condition> ranges = runs(whichRuns).stream().map(run -> Columns.inRun(id, run)).toList();
    for (int from = 0; from < ranges.size(); from += RUNS_A_DELETE) {
      List<Condition> some = ranges.subList(from, Math.min(ranges.size(), from + RUNS_A_DELETE));
      warehouse.sql().deleteFrom(table).where(DSL.or(some)).execute();
    }
    return !ranges.isEmpty();
  }

  /** An older version stays while a delete that is owed, or that can be exported, refers to it. */
  private void dropVersions(int oldestRun) {
    RecordedRun run = last.orElseThrow();
    StateTables tables = run.tables(warehouse);
    var o = SYNC_OPERATION;
    Table<?> history = tables.history.as("h");
    Table<?> owed = tables.owed.as("owed");
    Field<Long> first = SYNC_RUN.RUN_NO.cast(Long.class).times(Columns.firstId(1));
    Table<?> referred =
        select(at(owed, VERSION))
            .from(owed)
            .unionAll(
                select(o.VERSION)
                    .from(
                        SYNC_RUN
                            .join(o)
                            .on(o.ID.ge(first), o.ID.lt(first.plus(Columns.firstId(1)))))
                    .where(SYNC_RUN.STATE_ID.eq(run.stateId()), SYNC_RUN.HAS_VALUES.isTrue())
                    .and(o.OPERATION.eq(Columns.DELETE)))
            .asTable("referred");
    var unneeded =
        select(at(history, VERSION))
            .from(history)
            .where(at(history, ENDED).lt(oldestRun))
            .except(select(at(referred, VERSION)).from(referred));
    warehouse.sql().deleteFrom(tables.history).where(VERSION.in(unneeded)).execute();
  }

  private Optional<Integer> oldestNeeded() {
    return last.map(
        run ->
            warehouse
                .sql()
                .select(DSL.min(SYNC_RUN.RUN_NO))
                .from(SYNC_RUN)
                .where(ours, SYNC_RUN.STATE_ID.eq(run.stateId()), NEEDS_VERSIONS)
                .fetchSingle()
                .value1());
  }

  /** The states whose tables are in use. */
  private Set<String> states() {
    return new HashSet<>(
        warehouse
            .sql()
            .selectDistinct(SYNC_RUN.STATE_ID)
            .from(SYNC_RUN)
            .where(ours, NEEDS_VERSIONS)
            .fetch(SYNC_RUN.STATE_ID));
  }

  private List<Integer> runs(Condition which) {
    return warehouse
        .sql()
        .select(SYNC_RUN.RUN_NO)
        .from(SYNC_RUN)
        .where(which)
        .fetch(SYNC_RUN.RUN_NO);
  }

  private void clear(Field<Boolean> flag, Condition which) {
    warehouse.sql().update(SYNC_RUN).set(flag, false).where(flag.isTrue(), which).execute();
  }

  private static Condition before(Instant limit) {
    return DSL.coalesce(SYNC_RUN.FINISHED_AT, SYNC_RUN.STARTED_AT).lt(Columns.instant(limit));
  }
}
