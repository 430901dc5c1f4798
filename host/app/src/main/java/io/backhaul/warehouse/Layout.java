package io.backhaul.warehouse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.DataType;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jooq.impl.DefaultDataType;

/**
 * Where a connection's key and mapped fields lie in its tables. Those tables only ever gain
 * columns, called slots, so that each run's versions can be read by that run's layout.
 *
 * @param retired columns that are no longer mapped, whose slots older versions still fill
 * @param slotCount how many slots the tables have, in use or not
 * @param abandoned slots that a run set out to add and never recorded, which the tables may lack
 */
public record Layout(
    List<Stored> keys,
    List<Mapped> fields,
    List<Stored> retired,
    int slotCount,
    Optional<List<Integer>> abandoned) {
  /** A column of the tables. Versions written before run {@code since} have NULL in it. */
  public record Slot(int number, String type, int since) {
    Field<Object> field() {
      return Columns.column("v" + number, dataType(type));
    }
  }

  /**
   * A model's column.
   *
   * @param slots where it is written, followed by where older versions have it. A delete may have
   *     to send a version from before a field was renamed or changed its type
   */
  public record Stored(String name, String declaredType, List<Slot> slots) {
    Slot slot() {
      return slots.get(0);
    }
  }

  /**
   * A field of the payload: a column, or a constant as JSON text.
   *
   * @param skipNulls present if the field is left out where it is null
   */
  public record Mapped(
      List<String> path,
      Optional<Stored> column,
      Optional<String> constant,
      Optional<Boolean> skipNulls) {
    public String name() {
      return String.join(".", path);
    }
  }

  public List<String> fieldNames() {
    return fields.stream().map(Mapped::name).toList();
  }

  static DataType<Object> dataType(String sql) {
    return DefaultDataType.getDefaultDataType(sql);
  }

  /** The key's columns, then the mapped ones. A column appears once for each field it feeds. */
  List<Stored> columns() {
    return Stream.concat(keys.stream(), fields.stream().flatMap(field -> field.column().stream()))
        .toList();
  }

  /** The slots that a new version fills. */
  List<Slot> slots() {
    return columns().stream().map(Stored::slot).distinct().toList();
  }

  List<Field<?>> slotFields() {
    return slots().stream().<Field<?>>map(Slot::field).toList();
  }

  /** The slots that a payload may be read from, in a version of any age. */
  List<Slot> payloadSlots() {
    return fields.stream()
        .flatMap(field -> field.column().stream())
        .flatMap(column -> column.slots().stream())
        .distinct()
        .toList();
  }

  /** Every slot's column, by name alone, for copying whole versions. */
  List<Field<?>> everySlot() {
    return IntStream.rangeClosed(1, slotCount)
        .filter(number -> !abandoned.orElse(List.of()).contains(number))
        .<Field<?>>mapToObj(number -> DSL.field(DSL.name("v" + number)))
        .toList();
  }

  /** This layout, with the slots after its last abandoned, up to this one. */
  Layout abandoning(int last) {
    List<Integer> numbers =
        Stream.concat(
                abandoned.orElse(List.of()).stream(),
                IntStream.rangeClosed(slotCount + 1, last).boxed())
            .toList();
    return new Layout(keys, fields, retired, last, Optional.of(numbers));
  }

  List<Slot> keySlots() {
    return keys.stream().map(Stored::slot).toList();
  }

  /** Whether equal slots give equal payloads under both layouts. */
  boolean sendsTheSameAs(Layout other) {
    return signature().equals(other.signature());
  }

  private Set<List<?>> signature() {
    return fields.stream()
        .map(
            field ->
                List.of(
                    field.path(),
                    field.column().map(Stored::slot),
                    field.constant(),
                    field.skipNulls()))
        .collect(Collectors.toSet());
  }
}
