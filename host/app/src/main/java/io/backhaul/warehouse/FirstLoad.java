package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.all;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.concat;
import static io.backhaul.warehouse.Columns.none;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import io.backhaul.spi.destination.Operation;
import io.backhaul.warehouse.Columns.Presence;
import java.util.List;
import java.util.Optional;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.SelectJoinStep;
import org.jooq.Table;

/**
 * A first run with no invalid row. Every row is an insert, so there is nothing to decide: the model
 * is copied once, straight into the current table, and that copy is the list of debts.
 */
record FirstLoad(Warehouse warehouse, Binding binding, ModelRows model, boolean baseline)
    implements Changes {

  @Override
  public Diff diff() {
    long rows = model.count;
    List<Diff.Wave> waves =
        baseline || rows == 0
            ? List.of()
            : List.of(new Diff.Wave(Operation.INSERT, 0, Math.toIntExact(rows)));
    return new Diff(
        rows,
        rows,
        0,
        0,
        0,
        0,
        baseline ? rows : 0,
        0,
        waves,
        true,
        binding.match.isPresent(),
        Optional.empty(),
        binding.notes);
  }

  @Override
  public long nullKeys() {
    return 0;
  }

  @Override
  public boolean inheritsDoubt() {
    return false;
  }

  @Override
  public Writer prepare() {
    return (tables, runNo, keepReasons) -> copy(tables, runNo);
  }

  private Growth copy(StateTables tables, int runNo) {
    warehouse
        .sql()
        .insertInto(
            tables.current, concat(StateTables.VERSION_COLUMNS, binding.layout.slotFields()))
        .select(versions(Columns.firstId(runNo)))
        .execute();
    return new Growth(model.count, 0, 0);
  }

  @Override
  public Table<?> sample(Operation operation, int most) {
    return versions(Long.MAX_VALUE / 2).limit(most).asTable("sample");
  }

  /**
   * A first load's operations, with the columns of sync_operation. They are copied there while the
   * rows are being sent, and always before a later run changes the current table.
   */
  static SelectJoinStep<Record> operations(Warehouse warehouse, RecordedRun run) {
    var o = SYNC_OPERATION;
    Table<?> v = run.tables(warehouse).current.as("v");
    List<Field<?>> rest =
        List.of(at(v, IDENTITY), none(o.VERSION).as(o.VERSION), none(o.TROUBLE).as(o.TROUBLE));
    return select(concat(operation(run, v), rest)).from(v);
  }

  /** The operation that each of a first load's versions in this aliased table stands for. */
  static List<Field<?>> operation(RecordedRun run, Table<?> versions) {
    var o = SYNC_OPERATION;
    Field<String> verdict = run.diff().skipped() > 0 ? inline(Debts.SKIPPED) : none(o.VERDICT);
    return List.of(
        at(versions, VERSION).as(o.ID),
        at(versions, KEY),
        at(versions, OPERATION),
        code(Presence.ABSENT).as(o.PRESENCE),
        verdict.as(o.VERDICT));
  }

  private SelectJoinStep<Record> versions(long firstId) {
    List<Field<?>> own =
        List.of(
            warehouse.rowNumber(model.key()).coerce(VERSION).plus(firstId - 1).as(VERSION),
            code(Operation.INSERT).as(OPERATION),
            model.key().as(KEY),
            model.identity().as(IDENTITY));
    return select(concat(own, all(model.table(), binding.layout.slotFields()))).from(model.table());
  }
}
