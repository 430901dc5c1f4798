package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.warehouse.Columns.DELETE;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.PRESENCE;
import static io.backhaul.warehouse.Columns.RECORD;
import static io.backhaul.warehouse.Columns.STANDING;
import static io.backhaul.warehouse.Columns.TROUBLE;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.code;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.greatest;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectOne;
import static org.jooq.impl.DSL.when;

import io.backhaul.json.Records;
import io.backhaul.sync.OwedRow.Trouble;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.Columns.Presence;
import io.backhaul.warehouse.Columns.Standing;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * The operations that a run set out to send and that no confirmed outcome has paid. They are debts
 * from the moment that the diff commits, so a crash at any later point needs no repair.
 */
final class Outstanding {
  private static final Condition FAILED =
      SYNC_OUTCOME.OUTCOME.notIn(
          Records.word(RowStatus.SUCCEEDED), Records.word(RowStatus.SKIPPED));

  private Outstanding() {}

  /** These, and the debts that wait for approval or for their row to change. */
  static long count(Warehouse warehouse, RecordedRun run, Condition which) {
    Condition waiting = STANDING.in(code(Standing.HELD), code(Standing.REJECTED));
    return warehouse.count(selectOne().from(run.tables(warehouse).owed).where(waiting, which))
        + of(warehouse, run)
            .map(it -> warehouse.count(selectOne().from(it).where(which)))
            .orElse(0L);
  }

  /** Has the columns of the owed table. Empty if everything is paid. */
  static Optional<Table<?>> of(Warehouse warehouse, RecordedRun run) {
    var o = SYNC_OPERATION.as("o");
    var x = SYNC_OUTCOME;
    long end = run.firstId() + run.diff().toSend();
    Condition outcomes = x.ID.ge(run.firstId()).and(x.ID.lt(end));
    if (run.paidBefore() >= end && !warehouse.exists(x, outcomes.and(FAILED))) {
      return Optional.empty();
    }
    // Only proof that no attempt landed leaves what we knew of a record as it was.
    Condition landed = DSL.condition(coalesce(x.LANDED, inline(run.uncertain() || !run.closed())));
    Field<Short> presence =
        when(landed.not(), o.PRESENCE)
            .when(o.OPERATION.eq(DELETE), code(Presence.MAYBE))
            .otherwise(greatest(o.PRESENCE, code(Presence.MAYBE)));
    Condition judged = x.JUDGED.isTrue();
    Field<Short> trouble =
        when(judged, code(Trouble.REJECTED))
            .when(x.ID.isNotNull(), code(Trouble.FAILED))
            .otherwise(coalesce(o.TROUBLE, code(Trouble.NONE)));
    return Optional.of(
        select(
                coalesce(o.VERSION, o.ID).as(VERSION),
                o.OPERATION.as(OPERATION),
                presence.as(PRESENCE),
                when(judged, code(Standing.REJECTED)).otherwise(code(Standing.DUE)).as(STANDING),
                trouble.as(TROUBLE),
                Columns.recordOf(o.IDENTITY, o.PRIMARY_KEY).as(RECORD),
                o.PRIMARY_KEY.as(KEY))
            .from(run.diff().loaded() ? FirstLoad.operations(warehouse, run).asTable(o) : o)
            .leftJoin(x)
            .on(x.ID.eq(o.ID).and(outcomes))
            .where(o.ID.ge(run.firstId()).and(o.ID.lt(end)))
            .and(FAILED.or(x.ID.isNull().and(o.ID.ge(run.paidBefore()))))
            .asTable("unpaid"));
  }
}
