package io.backhaul.warehouse;

import io.backhaul.definition.MappedField;
import io.backhaul.spi.Json;
import io.backhaul.spi.source.Column;
import io.backhaul.warehouse.Layout.Mapped;
import io.backhaul.warehouse.Layout.Slot;
import io.backhaul.warehouse.Layout.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Gives a connection's key and fields their slots, carrying on from the last run's layout. */
final class Placement {
  private static final int MAX_COLUMNS = 1_000;

  /** PostgreSQL allows 1,600 columns, and the tables have a few of their own. */
  private static final int MAX_SLOTS = 1_580;

  /** The model's column that fills each slot. */
  final Map<Slot, Column> sources = new LinkedHashMap<>();

  private final String connection;
  private final ModelColumns columns;
  private final Consumer<String> notes;
  private final Optional<Layout> before;
  private final Map<String, Stored> keys = new LinkedHashMap<>();
  private final Map<List<String>, Stored> byPath = new HashMap<>();
  private final Map<String, Stored> byColumn = new LinkedHashMap<>();
  private final int since;
  private int slotCount;

  Placement(
      String connection,
      ModelColumns columns,
      List<Column> keyColumns,
      Optional<RecordedRun> last,
      Consumer<String> notes) {
    this.connection = connection;
    this.columns = columns;
    this.notes = notes;
    before = last.map(run -> run.state().layout());
    since = last.map(run -> run.number() + 1).orElse(0);
    for (Column column : keyColumns) {
      keys.put(column.name(), store(column, new Slot(++slotCount, column.storedType(), 0)));
    }
    before.ifPresent(this::carryOn);
  }

  Layout place(List<MappedField> mapping) {
    if (mapping.size() > MAX_COLUMNS) {
      throw new BindingException(
          connection,
          "sends %d columns, and the limit is 1,000. Map the ones that you need."
              .formatted(mapping.size()));
    }
    List<Mapped> fields = new ArrayList<>();
    for (MappedField field : mapping) {
      fields.add(
          field instanceof MappedField.Constant fixed
              ? constant(fixed)
              : column((MappedField.FromColumn) field));
    }
    if (slotCount > MAX_SLOTS) {
      throw BindingException.needsReset(
          connection, "has had more fields than its tables can hold.");
    }
    List<Stored> retired =
        byColumn.values().stream().filter(old -> !sources.containsKey(old.slot())).toList();
    return new Layout(
        List.copyOf(keys.values()), fields, retired, slotCount, before.flatMap(Layout::abandoned));
  }

  private void carryOn(Layout last) {
    slotCount = last.slotCount();
    last.retired().forEach(old -> byColumn.put(old.name(), old));
    for (Mapped old : last.fields()) {
      old.column().ifPresent(stored -> byPath.put(old.path(), stored));
      old.column().ifPresent(stored -> byColumn.put(stored.name(), stored));
    }
  }

  private static Mapped constant(MappedField.Constant field) {
    return new Mapped(
        field.path(), Optional.empty(), Optional.of(Json.write(field.value())), Optional.empty());
  }

  /** A field keeps its slot while its type stays, so a remapped field resends only what differs. */
  private Mapped column(MappedField.FromColumn field) {
    Column column = columns.find(field.column(), "mapped column");
    Stored same = byPath.get(field.path());
    Stored stored = keys.get(column.name());
    if (stored == null) {
      Stored earlier = same != null ? same : byColumn.get(column.name());
      List<Slot> slots = new ArrayList<>(earlier == null ? List.of() : earlier.slots());
      if (same == null
          || same.slot().number() <= keys.size()
          || !same.slot().type().equals(column.storedType())) {
        slots.add(0, new Slot(++slotCount, column.storedType(), since));
      }
      stored = store(column, slots.toArray(Slot[]::new));
    }
    if (same != null && !same.slot().type().equals(column.storedType())) {
      notes.accept(
          "Field '%s' was %s and is now %s, so every row counts as changed."
              .formatted(String.join(".", field.path()), same.slot().type(), column.storedType()));
    }
    return new Mapped(
        field.path(),
        Optional.of(stored),
        Optional.empty(),
        Optional.of(true).filter(it -> field.skipNulls()));
  }

  private Stored store(Column column, Slot... slots) {
    sources.put(slots[0], column);
    return new Stored(column.name(), column.declaredType(), List.of(slots));
  }
}
