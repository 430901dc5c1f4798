package io.backhaul.warehouse;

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
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.given;
import static io.backhaul.warehouse.Columns.none;
import static io.backhaul.warehouse.Comparison.ARRIVAL;
import static io.backhaul.warehouse.Comparison.FAULT;
import static io.backhaul.warehouse.Comparison.OLD_VERSION;
import static io.backhaul.warehouse.Facts.LIVE_KEY;
import static io.backhaul.warehouse.Facts.PAST_KEY;
import static io.backhaul.warehouse.Facts.PAST_VERSION;
import static io.backhaul.warehouse.Facts.RELEASED;
import static io.backhaul.warehouse.Facts.SAME_VERSION;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectDistinct;
import static org.jooq.impl.DSL.when;

import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.OwedRow.Trouble;
import io.backhaul.warehouse.Columns.Cause;
import io.backhaul.warehouse.Columns.Presence;
import io.backhaul.warehouse.Columns.Standing;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** Decides from its {@link Facts} what a run does about each record. */
final class Debts {
  /** The verdicts of operations that are logged but not sent. */
  static final String HELD = "held";

  static final String SKIPPED = "skipped";
  static final String INVALID = "invalid";

  static final Field<Short> ACTION = column("action", SQLDataType.SMALLINT);

  /** Whether the run counts it as added, changed or removed, rather than as resent. */
  static final Field<Boolean> NEWS = column("news", SQLDataType.BOOLEAN);

  /** Whether an earlier run may have changed the record without our knowing. */
  static final Field<Boolean> DOUBTFUL = column("doubtful", SQLDataType.BOOLEAN);

  enum Action {
    SEND,
    /** A new delete, which is sent unless the guard holds it. */
    GUARD,
    /** Logged as unsent, and owed until it is approved. */
    HOLD,
    /** Logged as skipped, and owed in case the connection comes to send such changes. */
    SKIP,
    /** Logged as skipped, with nothing owed. */
    SETTLE,
    /** Logged as invalid. */
    REFUSE,
    /** Owed, and no part of this run. */
    WAIT,
    /** Nothing is owed any more. */
    DROP
  }

  private static final Condition FRESH = ARRIVAL.isNotNull();
  private static final Condition JUST_ENDED = PAST_VERSION.isNotNull();
  private static final Condition IN_DEBT = OPERATION.isNotNull();

  /** A row of the model has the record. */
  private static final Condition LIVE =
      LIVE_KEY.isNotNull().or(IN_DEBT.and(OPERATION.ne(DELETE)).and(JUST_ENDED.not()));

  /** A version that carried no debt was confirmed. */
  private static final Field<Short> KNOWN =
      when(IN_DEBT, PRESENCE)
          .when(JUST_ENDED.or(SAME_VERSION.isNotNull()), code(Presence.PRESENT))
          .otherwise(code(Presence.ABSENT));

  private static final Field<Short> WAITING_FOR =
      when(FRESH, code(Standing.DUE))
          .when(LIVE.not().and(JUST_ENDED), code(Standing.UNANNOUNCED))
          .otherwise(coalesce(STANDING, code(Standing.DUE)));

  private static final Field<String> LAST_KEY = coalesce(LIVE_KEY, PAST_KEY, KEY);

  /** A row that has yet to get this record, and a record that its row has given up. */
  private static final Condition ARRIVING = LIVE.and(KNOWN.ne(code(Presence.PRESENT)));

  private static final Condition FORMER = LIVE.not().and(KNOWN.ne(code(Presence.ABSENT)));

  /** How many records of the same key are so. */
  private static final Field<Integer> KEY_ARRIVING = column("key_arriving", SQLDataType.INTEGER);

  private static final Field<Integer> KEY_FORMER = column("key_former", SQLDataType.INTEGER);

  private final Rules rules;
  private final Comparison comparison;

  Debts(Rules rules, Comparison comparison) {
    this.rules = rules;
    this.comparison = comparison;
  }

  /** A row for each record, and one for each invalid row. */
  Select<?> decide(Facts facts) {
    Table<?> from = rules.tracked() ? byKeyToo(facts.byRecord()) : facts.byRecord();
    Condition shielded = DSL.falseCondition();
    if (comparison.invalid > 0) {
      // An invalid row is still in the model, so whatever it may stand for is not deleted.
      Field<String> key = column("invalid_key", SQLDataType.VARCHAR);
      Field<String> identity = column("invalid_identity", SQLDataType.VARCHAR);
      from =
          from.leftJoin(invalid(KEY, key))
              .on(key.eq(LAST_KEY))
              .leftJoin(invalid(IDENTITY, identity))
              .on(identity.eq(RECORD));
      shielded = key.isNotNull().or(identity.isNotNull());
    }
    Field<Short> trouble =
        when(FRESH.or(JUST_ENDED), code(Trouble.NONE))
            .otherwise(coalesce(TROUBLE, code(Trouble.NONE)));
    return select(
            ARRIVAL,
            when(FRESH.not(), coalesce(SAME_VERSION, PAST_VERSION, VERSION)).as(VERSION),
            when(LIVE, upsert()).otherwise(DELETE).as(OPERATION),
            when(LIVE, whileLive()).otherwise(onceGone(shielded)).as(ACTION),
            when(awaitsMove(), code(Presence.MAYBE)).otherwise(KNOWN).as(PRESENCE),
            WAITING_FOR.as(STANDING),
            trouble.as(TROUBLE),
            DSL.field(FRESH.or(LIVE.not().and(waitingFor(Standing.UNANNOUNCED)))).as(NEWS),
            DSL.field(KNOWN.eq(code(Presence.MAYBE))).as(DOUBTFUL),
            RECORD,
            LAST_KEY.as(KEY))
        .from(from)
        .unionAll(
            select(
                    ARRIVAL,
                    none(VERSION),
                    when(OLD_VERSION.isNull(), code(Operation.INSERT))
                        .otherwise(code(Operation.UPDATE)),
                    code(Action.REFUSE),
                    code(Presence.ABSENT),
                    code(Standing.DUE),
                    code(Trouble.NONE),
                    DSL.inline(true),
                    DSL.inline(false),
                    none(RECORD),
                    ModelRows.indexable(KEY))
                .from(comparison.arrived)
                .where(FAULT.isNotNull()));
  }

  private static Table<?> byKeyToo(Table<?> facts) {
    return select(
            DSL.asterisk(),
            DSL.count(when(ARRIVING, DSL.inline(1))).over().partitionBy(LAST_KEY).as(KEY_ARRIVING),
            DSL.count(when(FORMER, DSL.inline(1))).over().partitionBy(LAST_KEY).as(KEY_FORMER))
        .from(facts)
        .asTable("keyed");
  }

  /** A tracking target will give this record its row's new match value, so it is not deleted. */
  private Condition awaitsMove() {
    return rules.tracked() && !rules.baseline()
        ? FORMER.and(KEY_ARRIVING.gt(0))
        : DSL.falseCondition();
  }

  /** An insert until the destination has confirmed the record, and an update from then on. */
  private Field<Short> upsert() {
    Field<Short> insert = code(Operation.INSERT);
    Field<Short> update = code(Operation.UPDATE);
    if (rules.everything() && rules.inserts() != rules.updates()) {
      return rules.inserts() ? insert : update;
    }
    // A target that takes no inserts still gets the changes of rows that it was never sent.
    Condition changed = OLD_VERSION.isNotNull().or(IN_DEBT.and(OPERATION.eq(update)));
    Condition moves =
        rules.tracked() ? KEY_FORMER.gt(0).or(OPERATION.eq(update)) : DSL.falseCondition();
    return when(given(!rules.updates()).and(OPERATION.eq(insert)), insert)
        .when(moves, update)
        .when(KNOWN.eq(code(Presence.PRESENT)).or(given(!rules.inserts()).and(changed)), update)
        .otherwise(insert);
  }

  private Field<Short> whileLive() {
    if (rules.baseline()) {
      return when(FRESH, code(Action.SETTLE)).otherwise(code(Action.DROP));
    }
    Condition wanted =
        DSL.or(
            upsert().eq(code(Operation.INSERT)).and(given(rules.inserts())),
            upsert().eq(code(Operation.UPDATE)).and(given(rules.updates())));
    return when(wanted.and(resting().not()), code(Action.SEND))
        .when(FRESH, code(Action.SKIP))
        .otherwise(code(Action.WAIT));
  }

  private Field<Short> onceGone(Condition shielded) {
    Condition nothingToDelete = KNOWN.eq(code(Presence.ABSENT));
    Condition left = given(rules.deletes()).and(CAUSE.eq(code(Cause.LEFT)));
    Field<Short> forget = when(left, code(Action.SETTLE)).otherwise(code(Action.DROP));
    return when(nothingToDelete, forget)
        .when(shielded.or(given(!rules.deletes())).or(awaitsMove()), code(Action.WAIT))
        .when(given(rules.baseline()), forget)
        .when(waitingFor(Standing.UNANNOUNCED), code(Action.GUARD))
        .when(waitingFor(Standing.HELD).and(RELEASED.isDistinctFrom(VERSION)), code(Action.HOLD))
        .when(resting(), code(Action.WAIT))
        .otherwise(code(Action.SEND));
  }

  private Condition resting() {
    return waitingFor(Standing.REJECTED).and(given(!rules.retryRejected()));
  }

  private static Condition waitingFor(Standing standing) {
    return WAITING_FOR.eq(code(standing));
  }

  private Table<?> invalid(Field<String> column, Field<String> as) {
    return selectDistinct(column.as(as))
        .from(comparison.arrived)
        .where(FAULT.isNotNull())
        .asTable(as.getName() + "s");
  }
}
