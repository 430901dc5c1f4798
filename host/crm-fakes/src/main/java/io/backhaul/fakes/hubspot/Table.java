package io.backhaul.fakes.hubspot;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The records of one object, indexed by each unique property. */
final class Table {
  static final String ADDITIONAL = "hs_additional_emails";

  record Row(String id, Instant createdAt, Map<String, String> values) {
    String get(String property) {
      return values.getOrDefault(property, "");
    }
  }

  final String name;
  final String typeId;
  final List<String> required;
  final Map<String, Property> properties = new LinkedHashMap<>();
  final Map<String, Row> rows = new LinkedHashMap<>();

  private final Set<Quirk> quirks;
  private final Map<List<String>, String> index = new HashMap<>();

  Table(String name, String typeId, List<String> required, Set<Quirk> quirks, Property... own) {
    this.name = name;
    this.typeId = typeId;
    this.required = required;
    this.quirks = quirks;
    Stream.concat(
            Stream.of(own),
            Stream.of(
                Property.unique("external_id"),
                Property.readOnly("hs_object_id", "number"),
                Property.readOnly("hs_object_source", "string"),
                Property.readOnly("hs_object_source_id", "string")))
        .forEach(property -> properties.put(property.name(), property));
  }

  boolean custom() {
    return typeId.startsWith("2-");
  }

  String qualifiedName() {
    return custom() ? "p1_" + name : name;
  }

  /** HubSpot does not mark email as unique, and yet it is. */
  boolean identifies(String property) {
    Property known = properties.get(property);
    return known != null && (known.unique() || property.equals("email"));
  }

  Optional<Row> find(String property, String value) {
    return Optional.ofNullable(index.get(entry(property, value))).map(rows::get);
  }

  void put(Row row) {
    remove(row.id());
    rows.put(row.id(), row);
    entries(row).forEach(entry -> index.put(entry, row.id()));
  }

  void remove(String id) {
    Row old = rows.remove(id);
    if (old != null) {
      entries(old).forEach(index::remove);
    }
  }

  /** The row as it would be after this write, which is not applied yet. */
  Row changed(Row row, JsonObject sent) {
    Map<String, String> values = new HashMap<>(row.values());
    sent.forEach(
        (key, value) -> {
          Property property = properties.get(key);
          if (property == null) {
            throw RefusalException.invalid(
                "PROPERTY_DOESNT_EXIST", key, "Property \"%s\" does not exist".formatted(key));
          }
          if (value instanceof JsonStructure) {
            throw RefusalException.invalid("Invalid input JSON: a property is not a string");
          }
          if (!value.equals(JsonValue.NULL) || quirks.contains(Quirk.NULL_CLEARS)) {
            values.put(property.name(), property.accept(Json.text(value), row.get(key)));
          }
        });
    if (quirks.contains(Quirk.LOWERS_EMAILS)) {
      values.computeIfPresent("email", (key, email) -> email.toLowerCase(Locale.ROOT));
    }
    if (row.get(ADDITIONAL).equalsIgnoreCase(values.get("email"))) {
      boolean swap = quirks.contains(Quirk.ADDITIONAL_EMAIL_BECOMES_PRIMARY);
      values.put(swap && !row.get(ADDITIONAL).isEmpty() ? ADDITIONAL : "email", row.get("email"));
    }
    values.values().removeIf(String::isEmpty);
    Row next = new Row(row.id(), row.createdAt(), Map.copyOf(values));
    check(next);
    return next;
  }

  private void check(Row row) {
    for (String property : required) {
      if (row.get(property).isEmpty()) {
        throw RefusalException.invalid("REQUIRED_PROPERTY", property, property + " is required");
      }
    }
    for (List<String> entry : entries(row)) {
      String holder = index.getOrDefault(entry, row.id());
      if (!holder.equals(row.id())) {
        throw new RefusalException(
            409, "CONFLICT", "Record %s already has that %s".formatted(holder, entry.get(0)));
      }
    }
  }

  private List<List<String>> entries(Row row) {
    return row.values().entrySet().stream()
        .filter(it -> identifies(it.getKey()) || it.getKey().equals(ADDITIONAL))
        .map(it -> entry(it.getKey().equals(ADDITIONAL) ? "email" : it.getKey(), it.getValue()))
        .toList();
  }

  List<String> entry(String property, String value) {
    boolean folds = property.equals("email") || quirks.contains(Quirk.UNIQUE_VALUES_IGNORE_CASE);
    return List.of(property, folds ? value.toLowerCase(Locale.ROOT) : value);
  }
}
