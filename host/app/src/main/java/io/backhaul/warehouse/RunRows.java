package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.warehouse.Columns.DELETE;
import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.PRESENCE;
import static io.backhaul.warehouse.Columns.TROUBLE;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.all;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.concat;
import static io.backhaul.warehouse.Columns.none;
import static io.backhaul.warehouse.Lineages.ENTRIES;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.notExists;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectOne;

import io.backhaul.json.Records;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.source.Row;
import io.backhaul.spi.source.Trait;
import io.backhaul.sql.warehouse.tables.SyncOperation;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.OwedRow.Trouble;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.Columns.Presence;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** A run's operations with the values that they had in that run, for sending and for exports. */
public final class RunRows {
  /** An operation and what became of it. The key is empty for a row whose key was NULL. */
  public record Logged(Optional<String> key, RowResult result) {}

  private static final Field<Long> ID = column("id", SQLDataType.BIGINT);
  private static final Field<String> VERDICT = column("verdict", SQLDataType.VARCHAR);
  private static final SyncOperation ALIAS = SYNC_OPERATION.as("o");
  private static final Operation[] OPERATIONS = Operation.values();
  private static final Trouble[] TROUBLES = Trouble.values();

  private final RecordedRun run;
  private final StateTables tables;
  private final VersionReader reader;
  private final Lineages lineages;

  /** A first load's rows lie in the order of their positions, where rows have an order. */
  private final boolean needsSorting;

  public RunRows(Warehouse warehouse, RecordedRun run) {
    this.run = run;
    tables = run.tables(warehouse);
    reader = new VersionReader(warehouse, run.state().layout());
    lineages = new Lineages(warehouse, run);
    needsSorting = !run.diff().loaded() || warehouse.has(Trait.COLUMNAR);
  }

  /** Streams a wave, each row with the reason why it is unfit, if it is. */
  public void toSend(Diff.Wave wave, BiConsumer<OwedRow, Optional<String>> consumer) {
    boolean deletes = wave.operation() == Operation.DELETE;
    Table<?> versions = deletes ? tables.history : tables.current;
    long first = run.firstId() + wave.first();
    Condition which = deletes && run.diff().matched() ? replacementsDelivered() : DSL.noCondition();
    boolean tracked = run.state().tracked();
    Table<?> rows = rows(versions, first, first + wave.count(), which, tracked).asTable("r");
    // Three small facts travel as one column, since each column costs every row.
    Field<Long> flags =
        at(rows, ID)
            .minus(run.firstId())
            .times(16)
            .plus(at(rows, TROUBLE).times(4))
            .plus(at(rows, PRESENCE));
    reader.read(
        rows,
        tracked
            ? List.of(flags, at(rows, KEY), at(rows, IDENTITY), at(rows, ENTRIES))
            : List.of(flags, at(rows, KEY)),
        needsSorting,
        reader.mayBeLarge(versions),
        (row, payload) -> {
          long facts = row.integer(0);
          boolean confirmed = facts % 4 == Columns.number(Presence.PRESENT);
          consumer.accept(
              new OwedRow(
                  (int) (facts / 16),
                  row.text(1),
                  wave.operation(),
                  run.uncertain() || facts % 4 != Columns.number(Presence.ABSENT),
                  TROUBLES[(int) (facts / 4 % 4)],
                  payload.sent(),
                  tracked
                      ? Optional.of(lineages.trail(row.text(2), text(row, 3), confirmed))
                      : Optional.empty()),
              payload.unfit());
        });
  }

  /** Streams the run's operations, or only those that were rejected or invalid. */
  public void export(boolean errorsOnly, BiConsumer<Logged, Payload> consumer) {
    var x = SYNC_OUTCOME;
    long end = Columns.firstId(run.number() + 1);
    Table<?> r =
        rows(tables.current, run.firstId(), end, DSL.noCondition(), false)
            .unionAll(rows(tables.history, run.firstId(), end, DSL.noCondition(), false))
            .asTable("r");
    Field<String> status = RowResult.statusOf(at(r, ID), at(r, VERDICT), inline(run.paidBefore()));
    Field<String> reason = RowResult.reasonOf(run.diff(), at(r, OPERATION), at(r, VERDICT), status);
    List<Field<?>> outcome =
        List.of(status.as(x.OUTCOME), x.ERROR_CODE, x.ERROR_ORIGIN, reason.as(x.ERROR_REASON));

    Table<?> logged =
        select(concat(List.of(r.fields()), outcome))
            .from(r.leftJoin(x).on(x.ID.eq(at(r, ID)), Columns.inRun(x.ID, run.number())))
            .where(errorsOnly ? RowResult.FAILED : DSL.noCondition())
            .asTable("logged");
    reader.read(
        logged,
        all(logged, concat(List.of(ID, KEY, OPERATION), outcome)),
        errorsOnly || needsSorting,
        reader.mayBeLarge(tables.current, tables.history),
        (row, payload) ->
            consumer.accept(
                new Logged(
                    text(row, 1),
                    new RowResult(
                        OPERATIONS[(int) row.integer(2)],
                        Records.constant(row.text(3), RowStatus.class),
                        text(row, 4),
                        text(row, 5),
                        text(row, 6))),
                payload));
  }

  /** The operations in a range of ids whose versions are in this table, with lineage if traced. */
  private Select<Record> rows(
      Table<?> versions, long from, long to, Condition which, boolean traced) {
    Table<?> v = versions.as("v");
    List<Field<?>> values =
        all(
            v,
            concat(
                List.of(VERSION, IDENTITY),
                run.state().layout().payloadSlots().stream().map(Layout.Slot::field).toList()));
    if (run.diff().loaded()) {
      List<Field<?>> past = List.of(code(Trouble.NONE).as(TROUBLE), none(ENTRIES).as(ENTRIES));
      return select(concat(FirstLoad.operation(run, v), past, values))
          .from(v)
          .where(at(v, VERSION).between(from, to - 1));
    }
    var o = ALIAS;
    Table<?> operations = traced ? lineages.operations(from, to - 1).asTable(o.getName()) : o;
    Field<String> entries = traced ? at(operations, ENTRIES) : none(ENTRIES).as(ENTRIES);
    Condition same = at(v, VERSION).eq(coalesce(o.VERSION, o.ID));
    List<Field<?>> own =
        List.of(o.ID, o.PRIMARY_KEY, o.OPERATION, o.PRESENCE, o.TROUBLE, o.VERDICT, entries);
    // The current table is indexed by key alone, and an invalid row in history may have no key.
    return select(concat(own, values))
        .from(
            operations
                .join(v)
                .on(versions == tables.current ? same.and(at(v, KEY).eq(o.PRIMARY_KEY)) : same))
        .where(o.ID.between(from, to - 1), which);
  }

  /** A row whose match value changed keeps its old record until its new one is confirmed. */
  private Condition replacementsDelivered() {
    var x = SYNC_OUTCOME;
    Table<?> owed = tables.owed.as("owed");
    Field<String> key = ALIAS.PRIMARY_KEY;
    return notExists(
            selectOne()
                .from(x)
                .where(x.ID.between(run.firstId(), run.firstId() + run.diff().toSend() - 1))
                .and(x.OPERATION.ne(DELETE))
                .and(x.PRIMARY_KEY.eq(key)))
        .andNotExists(
            selectOne().from(owed).where(at(owed, OPERATION).ne(DELETE), at(owed, KEY).eq(key)));
  }

  private static Optional<String> text(Row row, int column) {
    return row.isNull(column) ? Optional.empty() : Optional.of(row.text(column));
  }
}
