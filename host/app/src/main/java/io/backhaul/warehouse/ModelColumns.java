package io.backhaul.warehouse;

import io.backhaul.definition.MappedField;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.destination.Target;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Trait;
import io.backhaul.warehouse.Layout.Mapped;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A model's real columns, found by the names that a definition gives them. */
final class ModelColumns {
  private final String connection;
  private final Map<String, Column> columns = new LinkedHashMap<>();

  ModelColumns(String connection, Relation relation) {
    this.connection = connection;
    relation.columns().forEach(column -> columns.put(column.name(), column));
  }

  Column find(String name, String role) {
    Column exact = columns.get(name);
    if (exact != null) {
      return exact;
    }
    List<Column> alike =
        columns.values().stream().filter(it -> it.name().equalsIgnoreCase(name)).toList();
    if (alike.size() == 1) {
      return alike.get(0);
    }
    throw new BindingException(
        connection,
        "uses the %s '%s', but its model has %s. %s"
            .formatted(
                role,
                name,
                String.join(", ", columns.keySet()),
                alike.isEmpty()
                    ? "Select that column, or edit the connection to do without it."
                    : "Spell it exactly as one of those."));
  }

  Column cursor(String name) {
    Column column = find(name, "cursor column");
    if (!column.temporal()) {
      throw new BindingException(
          connection,
          "has the cursor '%s', of type %s. Choose a date or a timestamp."
              .formatted(name, column.declaredType()));
    }
    return column;
  }

  /** The fields of a connection with no mapping: those that are pinned, or else every column. */
  List<MappedField> asFields(Pipeline pipeline, Optional<State> pin, Consumer<String> notes) {
    boolean folded = pipeline.source().has(Trait.UPPER_CASE_NAMES);
    Set<String> names = new LinkedHashSet<>(columns.keySet());
    if (pin.isPresent()) {
      List<String> pinned = pin.orElseThrow().layout().fields().stream().map(Mapped::name).toList();
      pinned.forEach(names::remove);
      names.removeIf(name -> folded && pinned.contains(lowered(name)));
      if (!names.isEmpty()) {
        notes.accept(
            "The model has new columns, which are not sent: %s. To send them, give the connection a mapping or edit its model."
                .formatted(String.join(", ", names)));
      }
      names = new LinkedHashSet<>(pinned);
    }
    List<MappedField> own = underNames(names.stream());
    if (!folded || fits(pipeline.target(), own)) {
      return own;
    }
    // The column ID was created as id, and a target that says row.id means it.
    List<MappedField> lower = underNames(names.stream().map(this::lowered));
    return fits(pipeline.target(), lower) ? lower : own;
  }

  private static List<MappedField> underNames(Stream<String> names) {
    return names
        .<MappedField>map(name -> new MappedField.FromColumn(List.of(name), name, false))
        .toList();
  }

  /** An upper-case name in lower case, unless that could mean another column. */
  private String lowered(String name) {
    return name.equals(name.toUpperCase(Locale.ROOT))
            && columns.keySet().stream().filter(name::equalsIgnoreCase).count() == 1
        ? name.toLowerCase(Locale.ROOT)
        : name;
  }

  private static boolean fits(Target target, List<MappedField> fields) {
    try {
      target.checkFields(fields.stream().map(MappedField::path).toList());
      return true;
    } catch (InvalidSettingsException unfit) {
      return false;
    }
  }
}
