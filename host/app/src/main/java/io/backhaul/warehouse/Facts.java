package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.warehouse.Columns.CAUSE;
import static io.backhaul.warehouse.Columns.DELETE;
import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.PRESENCE;
import static io.backhaul.warehouse.Columns.RECORD;
import static io.backhaul.warehouse.Columns.STANDING;
import static io.backhaul.warehouse.Columns.TROUBLE;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.given;
import static io.backhaul.warehouse.Columns.recordOf;
import static io.backhaul.warehouse.Comparison.ARRIVAL;
import static io.backhaul.warehouse.Comparison.FAULT;
import static io.backhaul.warehouse.Comparison.OLD_VERSION;
import static org.jooq.impl.DSL.notExists;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectOne;

import io.backhaul.spi.destination.Operation;
import io.backhaul.warehouse.Columns.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/**
 * All that bears on each record that a run may have to touch, one row a record. Debts are kept by
 * record rather than by key, because a match value can move from one key to another.
 */
final class Facts {
  /** The key that has the record now, if its row arrived or the run resends everything. */
  static final Field<String> LIVE_KEY = column("live_key", SQLDataType.VARCHAR);

  /** Set when an unchanged row is to be resent. */
  static final Field<Long> SAME_VERSION = column("same_version", SQLDataType.BIGINT);

  /** Set, with the cause, when a version that had the record has just ended. */
  static final Field<Long> PAST_VERSION = column("past_version", SQLDataType.BIGINT);

  static final Field<String> PAST_KEY = column("past_key", SQLDataType.VARCHAR);

  /** The version whose delete was reviewed and approved. */
  static final Field<Long> RELEASED = column("released", SQLDataType.BIGINT);

  /** The owed table's own columns describe the record's debt, if it has one. */
  private static final List<Field<?>> COLUMNS =
      List.of(
          ARRIVAL,
          OLD_VERSION,
          LIVE_KEY,
          SAME_VERSION,
          PAST_VERSION,
          PAST_KEY,
          CAUSE,
          RELEASED,
          VERSION,
          KEY,
          OPERATION,
          PRESENCE,
          STANDING,
          TROUBLE);

  private static final Field<String> OWN_RECORD = recordOf(IDENTITY, KEY);

  private final List<Select<Record>> sources = new ArrayList<>();

  Facts(
      Warehouse warehouse,
      Comparison comparison,
      Rules rules,
      Optional<RecordedRun> last,
      Optional<RecordedRun> approved) {
    add(
        OWN_RECORD,
        Map.of(ARRIVAL, ARRIVAL, OLD_VERSION, OLD_VERSION, LIVE_KEY, KEY),
        comparison.arrived,
        FAULT.isNull());
    add(
        OWN_RECORD,
        Map.of(PAST_VERSION, VERSION, PAST_KEY, KEY, CAUSE, CAUSE),
        comparison.ended,
        DSL.noCondition());
    last.ifPresent(run -> addEarlier(warehouse, comparison, rules, run));
    approved.ifPresent(this::addReleased);
  }

  /** Grouping a union has no join for a planner to misjudge, however many debts there are. */
  Table<?> byRecord() {
    List<Field<?>> merged = new ArrayList<>(List.of(RECORD));
    COLUMNS.forEach(column -> merged.add(DSL.max(column).as(column)));
    Table<?> union = sources.stream().reduce(Select::unionAll).orElseThrow().asTable("each");
    return select(merged).from(union).groupBy(RECORD).asTable("facts");
  }

  private void addEarlier(Warehouse warehouse, Comparison now, Rules rules, RecordedRun last) {
    StateTables tables = last.tables(warehouse);
    if (rules.everything()) {
      Table<?> c = tables.current.as("c");
      Condition ended = at(now.ended, VERSION).eq(at(c, VERSION));
      add(
          OWN_RECORD,
          Map.of(SAME_VERSION, VERSION, LIVE_KEY, KEY),
          c,
          notExists(selectOne().from(now.ended).where(ended)));
    }
    Outstanding.of(warehouse, last).ifPresent(unpaid -> addDebts(unpaid, DSL.noCondition()));
    if (last.state().owedRows() > 0) {
      // Debts that this run could not pay anyway are left alone, unless their record changed.
      Condition payable =
          given(rules.everything() || rules.baseline())
              .or(payable(rules))
              .or(given(rules.tracked()).and(OPERATION.ne(DELETE)));
      var touched =
          select(OWN_RECORD.as(RECORD))
              .from(now.arrived)
              .unionAll(select(OWN_RECORD).from(now.ended))
              .asTable("touched");
      addDebts(tables.owed, payable);
      addDebts(
          tables.owed, payable.not().and(RECORD.in(select(at(touched, RECORD)).from(touched))));
      if (rules.tracked()) {
        // The records under a changed row's former values.
        addDebts(
            tables.owed, payable.not().and(KEY.in(select(at(now.arrived, KEY)).from(now.arrived))));
      }
    }
  }

  private static Condition payable(Rules rules) {
    return DSL.or(
            OPERATION.eq(code(Operation.INSERT)).and(given(rules.inserts())),
            OPERATION.eq(code(Operation.UPDATE)).and(given(rules.updates())),
            OPERATION.eq(DELETE).and(given(rules.deletes())))
        .and(STANDING.ne(code(Standing.REJECTED)).or(given(rules.retryRejected())));
  }

  private void addDebts(Table<?> debts, Condition which) {
    add(
        RECORD,
        Map.of(
            VERSION, VERSION, KEY, KEY, OPERATION, OPERATION, PRESENCE, PRESENCE, STANDING,
            STANDING, TROUBLE, TROUBLE),
        debts,
        which);
  }

  private void addReleased(RecordedRun approved) {
    var o = SYNC_OPERATION;
    add(
        recordOf(o.IDENTITY, o.PRIMARY_KEY),
        Map.of(RELEASED, o.VERSION),
        o,
        Columns.inRun(o.ID, approved.number()).and(o.VERDICT.eq(Debts.HELD)));
  }

  private void add(
      Field<String> record, Map<Field<?>, Field<?>> values, Table<?> from, Condition where) {
    List<Field<?>> row = new ArrayList<>(List.of(record.as(RECORD)));
    COLUMNS.forEach(it -> row.add(values.getOrDefault(it, Columns.none(it)).as(it)));
    sources.add(select(row).from(from).where(where));
  }
}
