package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.plugins.crm.Write;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import jakarta.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What is sent for one row. Each API has its own way to write the JSON null that clears a field.
 *
 * @param key the match value for an upsert, and otherwise the record's id
 * @param withSetOnce whether to send the fields that only a new record takes
 */
record Item(Write write, String key, boolean withSetOnce) {
  static Item deleting(String id, Change change) {
    return new Item(new Write(change, id, Map.of(), Map.of()), id, false);
  }

  Change change() {
    return write.change();
  }

  /** By the names of a Bulk header, with the key first. */
  Map<String, JsonValue> values(Schema schema, Field keyField) {
    Map<String, JsonValue> values = new LinkedHashMap<>();
    values.put(
        keyField.name(),
        keyField.kind() == Field.Kind.NUMBER ? Json.parse(key) : Json.PROVIDER.createValue(key));
    write
        .values()
        .forEach(
            (field, value) -> {
              if (sends(field)) {
                values.putIfAbsent(field.name(), plain(field, value));
              }
            });
    write
        .parents()
        .forEach(
            (parent, value) -> {
              String reference = Description.reference(parent.relation());
              if (schema.field(reference).filter(this::sends).isPresent()) {
                JsonValue id = plain(parent.field(), value);
                values.put(JsonValue.NULL.equals(id) ? reference : parent.name(), id);
              }
            });
    return values;
  }

  /** Which of its parents it links to. A Bulk job has one column for each parent. */
  List<Boolean> shape() {
    return write.parents().values().stream().map(it -> Json.text(it).isBlank()).toList();
  }

  private boolean sends(Field field) {
    return field.is(Field.Trait.WRITABLE) && (withSetOnce || !field.is(Field.Trait.SET_ONCE));
  }

  /** Salesforce has no blank text, and no checkbox that is null. */
  private static JsonValue plain(Field field, JsonValue value) {
    if (!Json.text(value).isBlank()) {
      // A decimal column spells a whole number 5.00, which an integer field need not accept.
      return field.type().equals("int") ? Json.parse(field.key(Json.text(value))) : value;
    }
    return field.kind() == Field.Kind.BOOLEAN ? JsonValue.FALSE : JsonValue.NULL;
  }
}
