package io.backhaul.definition;

import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads a connection's {@code mapping}. */
final class Mapping {
  static final int MAX_FIELDS = 1000;

  private static final String COLUMN = "column";
  private static final String SKIP_NULLS = "skip_nulls";

  private Mapping() {}

  /** Empty if a mistake was reported. */
  static Optional<List<MappedField>> read(JsonValue value, Place place) {
    if (!(value instanceof JsonObject mapping) || mapping.isEmpty()) {
      place.report(
          "Expected entries as 'field: column'. Leave the key out to send every column under its"
              + " own name.");
      return Optional.empty();
    }
    if (mapping.size() > MAX_FIELDS) {
      place.report("Expected at most 1,000 fields, but there are " + mapping.size() + ".");
      return Optional.empty();
    }
    List<MappedField> fields = new ArrayList<>();
    mapping.forEach(
        (name, from) ->
            path(name, mapping.keySet(), place.child(name))
                .flatMap(path -> field(path, from, place.child(name)))
                .ifPresent(fields::add));
    return fields.size() == mapping.size() ? Optional.of(List.copyOf(fields)) : Optional.empty();
  }

  private static Optional<List<String>> path(String name, Set<String> names, Place place) {
    List<String> path = List.of(name.split("\\.", Node.MAX_DEPTH + 1));
    if (path.size() > Node.MAX_DEPTH) {
      place.report("The field is nested more than " + Node.MAX_DEPTH + " levels deep.");
      return Optional.empty();
    }
    if (path.stream().anyMatch(String::isBlank)) {
      place.report("Expected a field name, with a name on both sides of each dot.");
      return Optional.empty();
    }
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      String outer = name.substring(0, dot);
      if (names.contains(outer)) {
        place.report(
            "'%s' is mapped too, and cannot be both a value and an object. Rename one of them."
                .formatted(Spelling.shorten(outer)));
        return Optional.empty();
      }
    }
    return Optional.of(path);
  }

  private static Optional<MappedField> field(List<String> path, JsonValue from, Place place) {
    if (from instanceof JsonObject constant && constant.keySet().equals(Set.of("value"))) {
      return Optional.of(
          new MappedField.Constant(path, constant.getOrDefault("value", JsonValue.NULL)));
    }
    if (place.node() instanceof Node.Scalar column && !place.word().isEmpty()) {
      return Optional.of(new MappedField.FromColumn(path, column.text(), false));
    }
    if (from instanceof JsonObject options
        && options.containsKey(COLUMN)
        && Set.of(COLUMN, SKIP_NULLS).containsAll(options.keySet())) {
      return column(path, options, place);
    }
    place.report(
        "Expected a column name, or a constant as {value: ...}, or {column: ..., skip_nulls: true}."
            + " To nest fields, join their names with dots.");
    return Optional.empty();
  }

  private static Optional<MappedField> column(List<String> path, JsonObject options, Place place) {
    Place name = place.child(COLUMN);
    if (!(name.node() instanceof Node.Scalar column) || name.word().isEmpty()) {
      name.report("Expected a column name.");
      return Optional.empty();
    }
    String skip = options.containsKey(SKIP_NULLS) ? place.child(SKIP_NULLS).word() : "false";
    if (!skip.equalsIgnoreCase("true") && !skip.equalsIgnoreCase("false")) {
      place.child(SKIP_NULLS).report("Expected true or false.");
      return Optional.empty();
    }
    return Optional.of(new MappedField.FromColumn(path, column.text(), Boolean.parseBoolean(skip)));
  }
}
