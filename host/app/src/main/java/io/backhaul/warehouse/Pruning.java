package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.warehouse.Columns.ENDED;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.at;
import static org.jooq.impl.DSL.select;

import io.backhaul.definition.ConnectionDefinition.Retention;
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

  private final Warehouse warehouse;
  private final String connection;
  private final Optional<RecordedRun> last;
  private final Views views;
  private final Condition ours;

  /** The last run's operations are debts, so it outlasts every setting. */
  private final Condition earlier;

  Pruning(Warehouse warehouse, String connection, Optional<RecordedRun> last) {
    this.warehouse = warehouse;
    this.connection = connection;
    this.last = last;
    views = new Views(warehouse, connection);
    ours = SYNC_RUN.CONNECTION_ID.eq(connection);
    earlier = ours.and(SYNC_RUN.RUN_NO.ne(last.map(RecordedRun::number).orElse(0)));
  }

  boolean expire(Retention retention, Instant now) {
    clear(SYNC_RUN.IN_LOG, ours.and(before(now.minus(Duration.ofDays(retention.logDays())))));
    clear(
        SYNC_RUN.IN_FAILURES,
        ours.and(before(now.minus(Duration.ofDays(retention.failureDays())))));
    prune(retention.snapshots() ? retention.keep() : 0, before(now.minus(VALUES_KEPT)));
    return true;
  }

  boolean retire() {
    views.dropFailures();
    clear(SYNC_RUN.IN_FAILURES, ours);
    prune(0, DSL.noCondition());
    return true;
  }

  /** Lets new versions reuse the space of old ones, long before the warehouse would. */
  void reclaim() {
    if (last.filter(run -> run.state().needsReclaiming()).isPresent()) {
      String current = warehouse.sql().render(last.get().tables(warehouse).current);
      warehouse.run(() -> warehouse.session().reclaim(current));
    }
  }

  private void prune(int snapshots, Condition valuesExpired) {
    Set<String> states = states();
    List<String> newestFirst =
        warehouse
            .sql()
            .select(SYNC_RUN.SYNC_RUN_ID)
            .from(SYNC_RUN)
            .where(ours, SYNC_RUN.HAS_SNAPSHOT.isTrue())
            .orderBy(SYNC_RUN.RUN_NO.desc())
            .fetch(SYNC_RUN.SYNC_RUN_ID);
    List<String> dropped =
        newestFirst.stream().skip(snapshots).filter(views::dropSnapshot).toList();
    Optional<Integer> oldestBefore = oldestNeeded();
    clear(SYNC_RUN.HAS_SNAPSHOT, SYNC_RUN.SYNC_RUN_ID.in(dropped));
    clear(SYNC_RUN.HAS_VALUES, earlier.and(valuesExpired));
    dropOperations();
    states.removeAll(states());
    states.forEach(id -> new StateTables(warehouse, connection, id).drop());
    oldestNeeded()
        .filter(it -> !oldestBefore.equals(Optional.of(it)))
        .ifPresent(this::dropVersions);
  }

  private void dropOperations() {
    Condition unread = earlier.and(SYNC_RUN.IN_LOG.isFalse()).and(SYNC_RUN.HAS_VALUES.isFalse());
    for (int runNo : runs(unread.and(SYNC_RUN.HAS_OPERATIONS.isTrue()))) {
      warehouse
          .sql()
          .deleteFrom(SYNC_OPERATION)
          .where(Columns.inRun(SYNC_OPERATION.ID, runNo))
          .execute();
    }
    clear(SYNC_RUN.HAS_OPERATIONS, unread);
    Condition spent =
        unread.and(SYNC_RUN.IN_FAILURES.isFalse()).and(SYNC_RUN.HAS_SNAPSHOT.isFalse());
    for (int runNo : runs(spent)) {
      warehouse
          .sql()
          .deleteFrom(SYNC_OUTCOME)
          .where(Columns.inRun(SYNC_OUTCOME.ID, runNo))
          .execute();
    }
    warehouse.sql().deleteFrom(SYNC_RUN).where(spent).execute();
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
    return DSL.coalesce(SYNC_RUN.FINISHED_AT, SYNC_RUN.STARTED_AT).lt(limit);
  }
}
