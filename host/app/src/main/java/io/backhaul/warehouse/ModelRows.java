package io.backhaul.warehouse;

import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.instant;
import static io.backhaul.warehouse.Columns.template;
import static org.jooq.impl.DSL.concat;
import static org.jooq.impl.DSL.count;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectOne;

import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Relation;
import io.backhaul.warehouse.Layout.Slot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.CaseConditionStep;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** The model at one point in time, as slots, with the reason why each invalid row is so. */
final class ModelRows {
  /** Longer values would not fit in an index. */
  private static final int MAX_KEY_BYTES = 2_000;

  private static final Field<Integer> COPIES = column("copies", SQLDataType.INTEGER);
  private static final String CURSOR = "cursor_value";

  private final Warehouse warehouse;
  private final Binding binding;
  private final Table<?> rows;
  private final Map<Condition, Field<String>> faults = new LinkedHashMap<>();
  private final List<Condition> repeated = new ArrayList<>();
  private Table<?> judged;

  final long count;

  /** With a checkpoint, only the rows from there on, and those whose cursor is NULL. */
  ModelRows(Warehouse warehouse, Binding binding, Optional<Instant> from) {
    this.warehouse = warehouse;
    this.binding = binding;
    Select<?> model = project(from);
    if (binding.relation.stable()) {
      rows = model.asTable("m");
      count = warehouse.count(selectOne().from(rows));
    } else {
      List<Field<?>> columns = new ArrayList<>(binding.sources.size());
      binding.sources.keySet().forEach(slot -> columns.add(slot.field()));
      binding.cursor.ifPresent(it -> columns.add(column(CURSOR, Layout.dataType(it.storedType()))));
      Scratch.Filled copy = warehouse.scratch().stage(columns, model);
      count = copy.rows();
      rows = copy.table().as("m");
    }
    judged = rows;
    judge(binding.layout.keySlots(), this::slot, "primary key", KEY);
    binding.match.ifPresent(slot -> judge(List.of(slot), this::folded, "match value", IDENTITY));
  }

  /** The rows alone. */
  Table<?> table() {
    return rows;
  }

  /** The rows, joined to what {@link #invalid} and {@link #fault} need. */
  Table<?> judged() {
    return judged;
  }

  Field<Object> slot(Slot slot) {
    return at(rows, slot.field());
  }

  Field<String> key() {
    return text(binding.layout.keySlots(), this::slot);
  }

  Field<String> identity() {
    return binding
        .match
        .map(slot -> text(List.of(slot), this::matched))
        .orElse(Columns.none(IDENTITY));
  }

  Condition nullKey() {
    return anyNull(binding.layout.keySlots());
  }

  Condition invalid() {
    return DSL.or(faults.keySet());
  }

  /** Why a row is invalid, or NULL. */
  Field<String> fault() {
    CaseConditionStep<String> reasons = DSL.when(DSL.falseCondition(), inline(""));
    for (var fault : faults.entrySet()) {
      reasons = reasons.when(fault.getKey(), fault.getValue());
    }
    return reasons;
  }

  /** Cuts an invalid row's key to a length that an index can hold. */
  static Field<String> indexable(Field<String> key) {
    return DSL.when(DSL.octetLength(key).gt(MAX_KEY_BYTES), DSL.left(key, MAX_KEY_BYTES / 5))
        .otherwise(key);
  }

  /** The newest cursor value that is not in the future, where it would hide later changes. */
  Optional<Instant> newestCursor() {
    return cursorValue(DSL.max(cursor()), rows, cursor().ge(instant(Instant.EPOCH)));
  }

  /** The oldest cursor value of a row whose key or match value is repeated. At least 1970. */
  Optional<Instant> oldestRepeat() {
    Field<Instant> oldest = DSL.min(DSL.greatest(instant(cursor()), instant(Instant.EPOCH)));
    return repeated.isEmpty() ? Optional.empty() : cursorValue(oldest, judged, DSL.or(repeated));
  }

  private Optional<Instant> cursorValue(Field<Instant> aggregate, Table<?> from, Condition which) {
    return binding.cursor.map(
        unused ->
            warehouse
                .sql()
                .select(instant(aggregate))
                .from(from)
                .where(which, cursor().le(DSL.currentInstant()))
                .fetchSingle()
                .value1());
  }

  private Field<Instant> cursor() {
    return at(rows, column(CURSOR, SQLDataType.INSTANT));
  }

  private Select<?> project(Optional<Instant> from) {
    List<Field<?>> values = new ArrayList<>();
    binding.sources.forEach((slot, column) -> values.add(stored(column).as(slot.field())));
    Condition window = noCondition();
    if (binding.cursor.isPresent()) {
      Field<Object> cursor = stored(binding.cursor.get());
      values.add(cursor.as(CURSOR));
      if (from.isPresent()) {
        // Cast to the column's own type, so that its index serves and a date includes its day.
        Field<Object> start =
            instant(from.get()).cast(Layout.dataType(binding.cursor.get().storedType()));
        window = cursor.ge(start).or(cursor.isNull());
      }
    }
    return select(values).from(from(binding.relation)).where(window);
  }

  static Table<?> from(Relation relation) {
    return DSL.table("{0} {1}", DSL.raw(relation.sql()), DSL.name("model"));
  }

  /** A column of {@link #from}, in its stored type. */
  static Field<Object> stored(Column column) {
    Field<?> own = DSL.field("{0}.{1}", DSL.name("model"), Columns.exactly(column.name()));
    return template(column.store(), List.of(own));
  }

  /** The match value as the destination compares it. */
  private Field<Object> matched(Slot slot) {
    return binding.ignoresCase ? folded(slot) : trimmed(slot);
  }

  /** The match value, spelled so that two which the destination might take for one are equal. */
  private Field<Object> folded(Slot slot) {
    return folds(slot) ? DSL.lower(stripped(slot)).coerce(Object.class) : trimmed(slot);
  }

  private Field<Object> trimmed(Slot slot) {
    return trims(slot) ? stripped(slot).coerce(Object.class) : slot(slot);
  }

  /** Also of the tabs and line ends that imported files leave on values. */
  private Field<String> stripped(Slot slot) {
    return DSL.function("trim", String.class, slot(slot), inline(" \t\r\n"));
  }

  private boolean trims(Slot slot) {
    return binding.trimsMatch && slot.type().equals(warehouse.dialect().textType());
  }

  private boolean folds(Slot slot) {
    return binding.mayIgnoreCase && slot.type().equals(warehouse.dialect().textType());
  }

  private void judge(
      List<Slot> slots, Function<Slot, Field<Object>> value, String what, Field<String> label) {
    Field<String> text = text(slots, value);
    boolean folded = label.equals(IDENTITY) && folds(slots.get(0));
    boolean trimmed = label.equals(IDENTITY) && trims(slots.get(0));
    faults.put(anyNull(slots), inline("The " + what + " is NULL."));
    if (slots.stream().anyMatch(slot -> warehouse.dialect().size(slot.type()).isPresent())) {
      faults.put(
          DSL.octetLength(text).gt(MAX_KEY_BYTES),
          inline("The " + what + " is longer than 2,000 bytes."));
    }
    if ((binding.unique(slots) && !folded && !trimmed) || !repeats(slots, value)) {
      return;
    }
    Table<?> copies =
        warehouse
            .scratch()
            .fill(
                "repeated_" + label.getName(),
                select(text.as(label), count().as(COPIES))
                    .from(rows)
                    .where(nullKey().not())
                    .groupBy(text)
                    .having(count().gt(1)))
            .table();
    judged = judged.leftJoin(copies).on(at(copies, label).eq(text));
    repeated.add(at(copies, COPIES).isNotNull());
    faults.put(
        at(copies, COPIES).isNotNull(),
        concat(
            at(copies, COPIES),
            inline(
                " rows have this "
                    + what
                    + (folded ? ", letter case aside" : trimmed ? ", outer spaces aside" : "")
                    + ", so none is sent.")));
  }

  /** Groups the values themselves, which is much quicker than grouping their text. */
  private boolean repeats(List<Slot> slots, Function<Slot, Field<Object>> value) {
    List<Field<Object>> values =
        slots.stream()
            .map(
                it -> template(warehouse.dialect().comparable(it.type()), List.of(value.apply(it))))
            .toList();
    return warehouse.count(
            selectOne()
                .from(rows)
                .where(anyNull(slots).not())
                .groupBy(values)
                .having(count().gt(1)))
        > 0;
  }

  private Condition anyNull(List<Slot> slots) {
    return DSL.or(slots.stream().map(slot -> slot(slot).isNull()).toList());
  }

  private Field<String> text(List<Slot> slots, Function<Slot, Field<Object>> value) {
    String template = warehouse.dialect().keyText(slots.stream().map(Slot::type).toList());
    return template(template, slots.stream().map(value).toList()).coerce(KEY);
  }
}
