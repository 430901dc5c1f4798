package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.warehouse.Columns.CAUSE;
import static io.backhaul.warehouse.Columns.ENDED;
import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.PRESENCE;
import static io.backhaul.warehouse.Columns.RECORD;
import static io.backhaul.warehouse.Columns.STANDING;
import static io.backhaul.warehouse.Columns.TROUBLE;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.all;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.concat;
import static io.backhaul.warehouse.Columns.none;
import static io.backhaul.warehouse.Comparison.ARRIVAL;
import static io.backhaul.warehouse.Comparison.FAULT;
import static io.backhaul.warehouse.Debts.ACTION;
import static io.backhaul.warehouse.StateTables.VERSION_COLUMNS;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.rowNumber;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.when;

import io.backhaul.json.Records;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.source.Trait;
import io.backhaul.sync.Origin;
import io.backhaul.warehouse.Columns.Cause;
import io.backhaul.warehouse.Columns.Standing;
import io.backhaul.warehouse.Debts.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** Writes what {@link Debts} decided: operations, row versions, and the debts that must wait. */
record Increment(
    Warehouse warehouse,
    Binding binding,
    Optional<RecordedRun> last,
    Comparison comparison,
    Table<?> decisions,
    Tally tally)
    implements Changes {

  /** An operation's place in its run, from 1. */
  private static final Field<Long> PLACE = column("place", SQLDataType.BIGINT);

  @Override
  public Diff diff() {
    return tally.diff;
  }

  @Override
  public long nullKeys() {
    return comparison.nullKeys;
  }

  @Override
  public boolean inheritsDoubt() {
    return tally.doubtful();
  }

  @Override
  public Writer prepare() {
    if (tally.isEmpty()) {
      return (tables, runNo, keepReasons) -> new Growth(0, 0, 0);
    }
    Table<?> numbered = number();
    return (tables, runNo, keepReasons) -> write(numbered, tables, runNo, keepReasons);
  }

  private Growth write(Table<?> numbered, StateTables tables, int runNo, boolean keepReasons) {
    Field<Long> id = PLACE.plus(Columns.firstId(runNo) - 1);
    writeOperations(numbered, id);
    if (comparison.endedCount > 0) {
      endVersions(tables, runNo);
    }
    Table<?> a = comparison.arrived;
    Table<?> arrivals = numbered.join(a).on(at(numbered, ARRIVAL).eq(at(a, ARRIVAL)));
    List<Field<?>> slots = binding.layout.slotFields();
    List<Field<?>> own = List.of(id, OPERATION, at(numbered, KEY));
    long added =
        warehouse
            .sql()
            .insertInto(tables.current, concat(VERSION_COLUMNS, slots))
            .select(
                select(concat(own, List.of(IDENTITY), slots)).from(arrivals).where(FAULT.isNull()))
            .execute();
    if (comparison.invalid > 0) {
      List<Field<?>> stillborn = List.of(none(IDENTITY), inline(runNo), code(Cause.INVALID));
      warehouse
          .sql()
          .insertInto(tables.history, concat(VERSION_COLUMNS, List.of(ENDED, CAUSE), slots))
          .select(select(concat(own, stillborn, slots)).from(arrivals).where(FAULT.isNotNull()))
          .execute();
      writeFaults(own, arrivals, keepReasons);
    }
    return new Growth(added, comparison.endedCount, writeOwed(tables, numbered, id));
  }

  @Override
  public Table<?> sample(Operation operation, int most) {
    Table<?> chosen =
        select(ARRIVAL, VERSION, KEY)
            .from(decisions)
            .where(tally.is(Action.SEND).and(OPERATION.eq(code(operation))))
            .orderBy(TROUBLE, coalesce(ARRIVAL, VERSION))
            .limit(most)
            .asTable("chosen");
    Table<?> a = comparison.arrived;
    Select<Record> rows =
        select(sampled(a, inline(Long.MAX_VALUE / 2).plus(at(a, ARRIVAL)), binding.layout.slots()))
            .from(chosen.join(a).on(at(chosen, ARRIVAL).eq(at(a, ARRIVAL))));
    if (last.isEmpty()) {
      return rows.asTable("sample");
    }
    int slotCount = last.get().state().layout().slotCount();
    List<Layout.Slot> existing =
        binding.layout.payloadSlots().stream().filter(it -> it.number() <= slotCount).toList();
    StateTables tables = last.get().tables(warehouse);
    for (Table<?> v : List.of(tables.current.as("c"), tables.history.as("h"))) {
      rows =
          rows.unionAll(
              select(sampled(v, at(v, VERSION), existing))
                  .from(chosen.join(v).on(at(chosen, KEY).eq(at(v, KEY))))
                  .where(at(chosen, VERSION).eq(at(v, VERSION))));
    }
    return rows.asTable("sample");
  }

  private List<Field<?>> sampled(Table<?> from, Field<Long> version, List<Layout.Slot> present) {
    return concat(
        List.of(version.as(VERSION), at(from, KEY)),
        binding.layout.payloadSlots().stream()
            .map(
                it ->
                    (present.contains(it) ? at(from, it.field()) : none(it.field())).as(it.field()))
            .toList());
  }

  /** Gives each operation its place, in the order of sending. */
  private Table<?> number() {
    Field<Integer> wave = inline(tally.order.size());
    for (Operation operation : tally.order) {
      Condition inWave = tally.is(Action.SEND).and(OPERATION.eq(code(operation)));
      wave = when(inWave, inline(tally.order.indexOf(operation))).otherwise(wave);
    }
    List<Field<?>> order = new ArrayList<>(List.of(wave, TROUBLE, coalesce(ARRIVAL, VERSION)));
    if (binding.tracked) {
      // Rows whose match value changed cost their batch a lookup, so they travel together.
      order.add(2, PRESENCE);
    }
    return warehouse
        .scratch()
        .fill(
            "numbered",
            select(rowNumber().over().orderBy(order).as(PLACE), DSL.asterisk())
                .from(decisions)
                .where(ACTION.notIn(code(Action.WAIT), code(Action.DROP))))
        .table();
  }

  private void writeOperations(Table<?> numbered, Field<Long> id) {
    var o = SYNC_OPERATION;
    Field<String> verdict =
        when(tally.is(Action.HOLD), inline(Debts.HELD))
            .when(tally.is(Action.REFUSE), inline(Debts.INVALID))
            .when(tally.is(Action.SEND).not(), inline(Debts.SKIPPED));
    int written =
        warehouse
            .sql()
            .insertInto(o)
            .columns(
                o.ID,
                o.OPERATION,
                o.PRESENCE,
                o.PRIMARY_KEY,
                o.IDENTITY,
                o.VERSION,
                o.VERDICT,
                o.TROUBLE)
            .select(
                select(
                        id,
                        OPERATION,
                        PRESENCE,
                        KEY,
                        binding.match.isPresent() ? RECORD : none(RECORD),
                        VERSION,
                        verdict,
                        TROUBLE)
                    .from(numbered))
            .execute();
    warehouse.analyzeIndexed(o, written);
  }

  private void endVersions(StateTables tables, int runNo) {
    Table<?> c = tables.current.as("c");
    Table<?> ended = comparison.ended;
    List<Field<?>> copied = concat(VERSION_COLUMNS, binding.layout.everySlot());
    List<Field<?>> columns = concat(copied, List.of(ENDED, CAUSE));
    List<Field<?>> values = concat(all(c, copied), List.of(inline(runNo).as(ENDED), CAUSE));
    Condition same = at(c, KEY).eq(at(ended, KEY));
    DSLContext sql = warehouse.sql();
    if (sql.family() == SQLDialect.POSTGRES && !warehouse.has(Trait.COLUMNAR)) {
      // Finding the rows is much of the work, and this does it once.
      var gone =
          DSL.name("gone").as(DSL.deleteFrom(c).using(ended).where(same).returningResult(values));
      sql.with(gone)
          .insertInto(tables.history, columns)
          .select(select(DSL.asterisk()).from(gone))
          .execute();
    } else {
      sql.insertInto(tables.history, columns)
          .select(select(values).from(ended.join(c).on(same)))
          .execute();
      sql.deleteFrom(tables.current).where(KEY.in(select(at(ended, KEY)).from(ended))).execute();
    }
    warehouse.analyzeIndexed(tables.history, comparison.endedCount);
  }

  private void writeFaults(List<Field<?>> own, Table<?> arrivals, boolean keepReasons) {
    var x = SYNC_OUTCOME;
    List<Field<?>> error =
        List.of(
            inline(Debts.INVALID),
            inline(false),
            inline(true),
            inline(Records.word(Origin.PRE_DELIVERY)),
            keepReasons ? FAULT : none(FAULT),
            DSL.currentInstant());
    warehouse
        .sql()
        .insertInto(
            x,
            List.of(
                x.ID,
                x.OPERATION,
                x.PRIMARY_KEY,
                x.OUTCOME,
                x.LANDED,
                x.JUDGED,
                x.ERROR_ORIGIN,
                x.ERROR_REASON,
                x.FAILED_AT))
        .select(select(concat(own, error)).from(arrivals).where(FAULT.isNotNull()))
        .execute();
    warehouse.analyze(x, comparison.invalid);
  }

  private long writeOwed(StateTables tables, Table<?> numbered, Field<Long> id) {
    long paid = 0;
    if (last.filter(run -> run.state().owedRows() > 0).isPresent()) {
      paid =
          warehouse
              .sql()
              .deleteFrom(tables.owed)
              .where(RECORD.in(select(at(decisions, RECORD)).from(decisions)))
              .execute();
    }
    Field<Short> standing = when(tally.is(Action.HOLD), code(Standing.HELD)).otherwise(STANDING);
    long owed =
        warehouse
            .sql()
            .insertInto(tables.owed, StateTables.DEBT_COLUMNS)
            .select(
                select(coalesce(VERSION, id), OPERATION, PRESENCE, standing, TROUBLE, RECORD, KEY)
                    .from(numbered)
                    .where(tally.is(Action.HOLD).or(tally.is(Action.SKIP)))
                    .unionAll(
                        select(VERSION, OPERATION, PRESENCE, STANDING, TROUBLE, RECORD, KEY)
                            .from(decisions)
                            .where(tally.is(Action.WAIT))))
            .execute();
    warehouse.analyze(tables.owed, owed + paid);
    return owed - paid;
  }
}
