package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.VERSION;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.select;

import io.backhaul.json.Records;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.RowStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Record1;
import org.jooq.Select;
import org.jooq.SelectSelectStep;
import org.jooq.impl.DSL;

/** Looks up operations and what became of them, by index wherever a user can ask. */
public final class RunLog {
  /**
   * One operation.
   *
   * @param version names its values, for {@link Versions}
   */
  public record Entry(
      long id, Optional<String> key, long version, RowResult result, Optional<Instant> failedAt) {

    /** Its place in its run. */
    public int position() {
      return (int) id;
    }
  }

  /**
   * Which of a run's operations to find.
   *
   * @param code only failures with this code, where the empty text means no code
   */
  public record Filter(
      Optional<RowStatus> status, Optional<String> key, Optional<String> code, int fromPosition) {

    /** Failures outlast the other operations. */
    public boolean failuresOnly() {
      return code.isPresent()
          || status.filter(it -> it == RowStatus.REJECTED || it == RowStatus.INVALID).isPresent();
    }
  }

  /** An operation on a key, in whichever run. */
  public record Event(String runId, Instant startedAt, Entry entry) {}

  /** Why rows were invalid. */
  public record Fault(Optional<String> reason, long rows, Optional<String> key) {}

  private final Warehouse warehouse;
  private final RecordedRun run;

  public RunLog(Warehouse warehouse, RecordedRun run) {
    this.warehouse = warehouse;
    this.run = run;
  }

  /** The run that holds the connection's state, if it has any. */
  public static Optional<RecordedRun> last(Warehouse warehouse, String connection) {
    return StateSchema.ready(warehouse)
        ? RecordedRun.last(warehouse, connection)
        : Optional.empty();
  }

  /** In the order of their positions. */
  public List<Entry> find(Filter filter, int most) {
    var o = SYNC_OPERATION;
    var x = SYNC_OUTCOME;
    long first = run.firstId() + filter.fromPosition();
    long last = Columns.firstId(run.number() + 1) - 1;
    Field<Long> paidBefore = inline(run.paidBefore());
    Condition status =
        filter
            .status()
            .map(it -> RowResult.statusOf(o.ID, o.VERDICT, paidBefore).eq(Records.word(it)))
            .orElse(noCondition());
    if (filter.failuresOnly()) {
      return warehouse
          .sql()
          .fetch(
              columns(x.ID, x.PRIMARY_KEY, x.OPERATION, paidBefore)
                  .from(x.leftJoin(o).on(o.ID.eq(x.ID), o.ID.between(first, last)))
                  .where(x.ID.between(first, last), RowResult.FAILED)
                  .and(filter.status().map(Records::word).map(x.OUTCOME::eq).orElse(noCondition()))
                  .and(filter.key().map(x.PRIMARY_KEY::eq).orElse(noCondition()))
                  .and(filter.code().map(RunLog::hasCode).orElse(noCondition()))
                  .orderBy(x.ID)
                  .limit(most))
          .map(RunLog::entry);
    }
    // What is sent comes first in a run, and there only an outcome of its own says otherwise.
    if (filter.status().equals(Optional.of(RowStatus.SKIPPED))) {
      first =
          Math.max(first, earliest(RowStatus.SKIPPED, first, run.firstId() + run.diff().toSend()));
    } else if (filter.status().equals(Optional.of(RowStatus.UNSENT))) {
      first = Math.max(first, earliest(RowStatus.UNSENT, first, run.paidBefore()));
    }
    Condition range = o.ID.between(first, last);
    Condition which = filter.key().map(key -> withKey(key, range)).orElse(range);
    return warehouse
        .sql()
        .fetch(
            columns(o.ID, o.PRIMARY_KEY, o.OPERATION, paidBefore)
                .from(o.leftJoin(x).on(x.ID.eq(o.ID), x.ID.between(first, last)))
                .where(which, status)
                .orderBy(o.ID)
                .limit(most))
        .map(RunLog::entry);
  }

  /** The keys at these positions. */
  public List<String> keys(List<OutcomeGroup.Span> spans) {
    var o = SYNC_OPERATION;
    List<Condition> ranges = new ArrayList<>();
    spans.forEach(
        it -> ranges.add(o.ID.between(run.firstId() + it.from(), run.firstId() + it.to() - 1)));
    return warehouse
        .sql()
        .select(o.PRIMARY_KEY)
        .from(o)
        .where(DSL.or(ranges))
        .orderBy(o.ID)
        .fetch(o.PRIMARY_KEY);
  }

  /** A key's operations in all the runs since the state was last reset, newest first. */
  public List<Event> history(String key, Optional<Long> before, int most) {
    var o = SYNC_OPERATION;
    var x = SYNC_OUTCOME;
    var r = SYNC_RUN;
    List<Long> ids =
        warehouse
            .sql()
            .fetchValues(
                candidates(key).unionAll(select(x.ID).from(x).where(x.PRIMARY_KEY.eq(key))));
    return warehouse
        .sql()
        .fetch(
            columns(o.ID, o.PRIMARY_KEY, o.OPERATION, r.PAID_BEFORE)
                .select(r.SYNC_RUN_ID, r.STARTED_AT)
                .from(o)
                .join(r)
                .on(r.RUN_NO.eq(o.ID.div(Columns.firstId(1)).cast(Integer.class)))
                .leftJoin(x)
                .on(x.ID.eq(o.ID))
                .where(
                    o.ID.in(ids),
                    r.STATE_ID.eq(run.stateId()),
                    before.map(o.ID::lt).orElse(noCondition()))
                .orderBy(o.ID.desc())
                .limit(most))
        .map(row -> new Event(row.get(r.SYNC_RUN_ID), row.get(r.STARTED_AT), entry(row)));
  }

  public List<Fault> faults() {
    var x = SYNC_OUTCOME;
    return warehouse
        .sql()
        .select(x.ERROR_REASON, DSL.count(), DSL.min(x.PRIMARY_KEY))
        .from(x)
        .where(Columns.inRun(x.ID, run.number()), x.OUTCOME.eq(Debts.INVALID))
        .groupBy(x.ERROR_REASON)
        .fetch(
            row ->
                new Fault(
                    Optional.ofNullable(row.value1()),
                    row.value2(),
                    Optional.ofNullable(row.value3())));
  }

  /** The first id in a range that has this outcome, or else the range's end. */
  private long earliest(RowStatus outcome, long from, long end) {
    var x = SYNC_OUTCOME;
    return warehouse
        .sql()
        .select(DSL.coalesce(DSL.min(x.ID), inline(end)))
        .from(x)
        .where(x.ID.ge(from), x.ID.lt(end), x.OUTCOME.eq(Records.word(outcome)))
        .fetchSingle()
        .value1();
  }

  private Condition withKey(String key, Condition range) {
    var o = SYNC_OPERATION;
    return run.hasValues()
        ? range.and(o.ID.in(warehouse.sql().fetchValues(candidates(key))))
        : range.and(o.PRIMARY_KEY.eq(key));
  }

  /**
   * The ids of operations on a key. One that wrote a version has that version's id, and only the
   * rest are indexed by key, which spares a first sync a million index entries.
   */
  private Select<Record1<Long>> candidates(String key) {
    var o = SYNC_OPERATION;
    StateTables tables = run.tables(warehouse);
    return select(o.ID)
        .from(o)
        .where(o.PRIMARY_KEY.eq(key), o.VERSION.isNotNull())
        .unionAll(select(VERSION).from(tables.current).where(KEY.eq(key)))
        .unionAll(select(VERSION).from(tables.history).where(KEY.eq(key)));
  }

  private static Condition hasCode(String code) {
    return code.isEmpty() ? SYNC_OUTCOME.ERROR_CODE.isNull() : SYNC_OUTCOME.ERROR_CODE.eq(code);
  }

  private SelectSelectStep<Record> columns(
      Field<Long> id, Field<String> key, Field<Short> operation, Field<Long> paidBefore) {
    var o = SYNC_OPERATION;
    var x = SYNC_OUTCOME;
    Field<String> status = RowResult.statusOf(id, o.VERDICT, paidBefore);
    return select(
        List.of(
            id,
            key,
            DSL.coalesce(o.VERSION, id),
            operation,
            status,
            x.ERROR_CODE,
            x.ERROR_ORIGIN,
            RowResult.reasonOf(run.diff(), operation, o.VERDICT, status),
            x.FAILED_AT));
  }

  private static Entry entry(Record row) {
    return new Entry(
        row.get(0, Long.class),
        text(row, 1),
        row.get(2, Long.class),
        new RowResult(
            Columns.constant(Operation.class, row.get(3, Short.class)),
            Records.constant(row.get(4, String.class), RowStatus.class),
            text(row, 5),
            text(row, 6),
            text(row, 7)),
        Optional.ofNullable(row.get(8, Instant.class)));
  }

  private static Optional<String> text(Record row, int column) {
    return Optional.ofNullable(row.get(column, String.class));
  }
}
