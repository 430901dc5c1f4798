package io.backhaul.warehouse;

import static io.backhaul.warehouse.Columns.CAUSE;
import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.all;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.concat;
import static io.backhaul.warehouse.Columns.none;
import static io.backhaul.warehouse.Columns.template;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.countDistinct;
import static org.jooq.impl.DSL.notExists;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectDistinct;
import static org.jooq.impl.DSL.selectOne;
import static org.jooq.impl.DSL.when;

import io.backhaul.spi.source.Dialect;
import io.backhaul.warehouse.Columns.Cause;
import io.backhaul.warehouse.Layout.Slot;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record4;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** The model compared with the current table, key by key. It writes only temporary tables. */
final class Comparison {
  /** Numbers the rows of {@link #arrived}. */
  static final Field<Long> ARRIVAL = column("arrival", SQLDataType.BIGINT);

  static final Field<String> FAULT = column("fault", SQLDataType.VARCHAR);
  static final Field<Long> OLD_VERSION = column("old_version", SQLDataType.BIGINT);
  private static final Field<String> OLD_IDENTITY = column("old_identity", SQLDataType.VARCHAR);

  /** The model's new, changed and invalid rows. */
  final Table<?> arrived;

  /** The versions that stop being current, each with its key, its match value and the cause. */
  final Table<?> ended;

  final long added;
  final long changed;
  final long invalid;
  final long nullKeys;
  final long endedCount;

  private final Warehouse warehouse;
  private final Dialect dialect;
  private final Binding binding;
  private final ModelRows model;
  private final Optional<Table<?>> current;

  /**
   * Compares.
   *
   * @param partial whether the model was read from a checkpoint, so that no key can be seen to
   *     leave
   */
  Comparison(
      Warehouse warehouse,
      Binding binding,
      ModelRows model,
      Optional<RecordedRun> last,
      boolean partial) {
    this.warehouse = warehouse;
    this.dialect = warehouse.dialect();
    this.binding = binding;
    this.model = model;
    this.current = last.map(run -> run.tables(warehouse).current.as("c"));
    boolean comparable =
        last.filter(run -> run.state().layout().sendsTheSameAs(binding.layout)).isPresent();

    Scratch.Filled arrivals = warehouse.scratch().fill("arrived", arrivals(comparable, partial));
    arrived = arrivals.table();
    var tally =
        warehouse
            .sql()
            .select(
                count(FAULT),
                count(when(FAULT.isNull(), OLD_VERSION)),
                count(KEY),
                countDistinct(when(FAULT.isNotNull(), OLD_VERSION)))
            .from(arrived)
            .fetchSingle();
    invalid = tally.value1();
    changed = tally.value2();
    added = arrivals.rows() - invalid - changed;
    nullKeys = arrivals.rows() - tally.value3();

    long stillThere = model.count - arrivals.rows() + changed + tally.value4();
    boolean someLeft =
        !partial && last.filter(it -> it.state().liveRows() != stillThere).isPresent();
    Scratch.Filled endings = warehouse.scratch().fill("ended", endings(someLeft, partial));
    ended = endings.table();
    endedCount = endings.rows();
  }

  private Select<?> arrivals(boolean comparable, boolean partial) {
    Table<?> from = model.judged();
    Condition news = DSL.noCondition();
    if (current.isPresent()) {
      Table<?> c = current.get();
      // Only the key's text has an index, which pays when few rows are read.
      from = from.leftJoin(c).on(partial ? at(c, KEY).eq(model.key()) : sameKey(c));
      if (comparable) {
        news = at(c, VERSION).isNull().or(differs(c)).or(model.invalid());
      }
    }
    List<Field<?>> facts =
        List.of(
            warehouse.rowNumber(model.key()).as(ARRIVAL),
            model.key().as(KEY),
            model.identity().as(IDENTITY),
            model.fault().as(FAULT),
            current.map(c -> at(c, VERSION)).orElse(none(VERSION)).as(OLD_VERSION),
            current.map(c -> at(c, IDENTITY)).orElse(none(IDENTITY)).as(OLD_IDENTITY));
    return select(concat(facts, all(model.table(), binding.layout.slotFields())))
        .from(from)
        .where(news);
  }

  private Select<?> endings(boolean someLeft, boolean partial) {
    Field<Short> cause =
        when(FAULT.isNull(), code(Cause.SUPERSEDED)).otherwise(code(Cause.INVALID));
    Select<Record4<Long, String, String, Short>> replaced =
        selectDistinct(OLD_VERSION.as(VERSION), KEY, OLD_IDENTITY.as(IDENTITY), cause.as(CAUSE))
            .from(arrived)
            .where(OLD_VERSION.isNotNull());
    if (current.isEmpty()) {
      return replaced;
    }
    Table<?> c = current.get();
    Condition absent = notExists(selectOne().from(model.table()).where(sameKey(c)));
    var left = select(at(c, VERSION), at(c, KEY), at(c, IDENTITY), code(Cause.LEFT)).from(c);
    if (someLeft) {
      return replaced.unionAll(left.where(absent));
    }
    if (partial && binding.match.isPresent()) {
      // A row that was not read gives way to one that has taken its match value.
      Condition taken =
          at(c, IDENTITY).in(select(at(arrived, IDENTITY)).from(arrived).where(FAULT.isNull()));
      return replaced.unionAll(left.where(taken).and(absent));
    }
    return replaced;
  }

  private Condition sameKey(Table<?> c) {
    return DSL.and(
        binding.layout.keySlots().stream()
            .map(
                slot -> {
                  String comparable = dialect.comparable(slot.type());
                  return template(comparable, List.of(model.slot(slot)))
                      .eq(template(comparable, List.of(at(c, slot.field()))));
                })
            .toList());
  }

  private Condition differs(Table<?> c) {
    List<Slot> keys = binding.layout.keySlots();
    return DSL.or(
        binding.layout.slots().stream()
            .filter(slot -> !keys.contains(slot))
            .map(
                slot ->
                    DSL.condition(
                        dialect.differs(slot.type()), model.slot(slot), at(c, slot.field())))
            .toList());
  }
}
