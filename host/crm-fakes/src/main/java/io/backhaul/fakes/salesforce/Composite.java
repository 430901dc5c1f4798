package io.backhaul.fakes.salesforce;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** sObject Collections, without allOrNone. */
final class Composite {
  private final Org org;

  Composite(Org org) {
    this.org = org;
  }

  Reply upsert(Table table, String keyName, JsonObject body, boolean assign) {
    Field key = table.fields.get(keyName);
    if (key == null || !key.isKey()) {
      throw new Fault(404, "NOT_FOUND", "Provided external ID field does not exist: " + keyName);
    }
    List<JsonObject> records = records(body);
    if (!records.stream().allMatch(it -> type(it).equals(table))) {
      throw new Fault("INVALID_TYPE", "Each record must be of type " + table.name);
    }
    List<Map<String, String>> rows = records.stream().map(this::values).toList();
    Set<String> repeated = Org.repeated(key, rows);
    return reply(
        rows.stream().map(it -> org.upsert(table, key, it, repeated, assign)),
        !org.quirks.contains(Quirk.CREATED_IS_LEFT_OUT));
  }

  Reply update(JsonObject body, boolean assign) {
    var rows = records(body).stream().map(it -> Map.entry(type(it), values(it))).toList();
    return reply(rows.stream().map(it -> org.update(it.getKey(), it.getValue(), assign)), false);
  }

  Reply delete(String ids) {
    return reply(limited(List.of(ids.split(","))).stream().map(org::delete), false);
  }

  private static List<JsonObject> records(JsonObject body) {
    if (body.getBoolean("allOrNone", false)) {
      throw new Fault(501, "NOT_IN_THE_FAKE", "allOrNone");
    }
    return limited(body.getJsonArray("records").getValuesAs(JsonObject.class));
  }

  private static <T> List<T> limited(List<T> records) {
    if (records.size() > 200) {
      throw new Fault("EXCEEDED_ID_LIMIT", "record limit reached. cannot submit more than 200");
    }
    return records;
  }

  private Table type(JsonObject record) {
    if (!(record.get("attributes") instanceof JsonObject attributes)) {
      throw new Fault("INVALID_TYPE", "Each record needs attributes.type");
    }
    return org.table(attributes.getString("type"));
  }

  /** A value of the wrong type fails the whole request, since that is read before it is run. */
  private Map<String, String> values(JsonObject record) {
    Table table = type(record);
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    record.forEach(
        (name, value) -> {
          if (!(value instanceof JsonObject parent)) {
            values.put(name, text(value));
          } else if (!name.equals("attributes")) {
            Field reference = table.fields.get(name + "Id");
            String type =
                reference != null && reference.choices().size() > 1 ? type(parent).name + ":" : "";
            parent.keySet().stream()
                .filter(key -> !key.equals("attributes"))
                .forEach(
                    key -> values.put(type + name + "." + key, text(parent.getValue("/" + key))));
          }
        });
    values.forEach(
        (name, value) -> {
          try {
            Field field = org.target(table, name);
            if (!name.contains(".")) {
              field.stored(value);
            }
          } catch (Fault fault) {
            if (fault.code.equals("JSON_PARSER_ERROR")
                || (fault.code.equals("INVALID_FIELD")
                    && org.quirks.contains(Quirk.UNKNOWN_FIELD_FAILS_THE_CALL))) {
              throw fault;
            }
          }
        });
    return values;
  }

  private static String text(JsonValue value) {
    return switch (value.getValueType()) {
      case NULL -> "";
      case STRING -> ((JsonString) value).getString();
      case ARRAY, OBJECT -> throw new Fault("JSON_PARSER_ERROR", "Cannot deserialize " + value);
      default -> value.toString();
    };
  }

  private static Reply reply(Stream<Org.Result> results, boolean saysCreated) {
    var all = Json.array();
    results.forEach(
        result -> {
          var one = Json.object();
          var errors = Json.array();
          result
              .fault()
              .ifPresentOrElse(it -> errors.add(it.ofRecord()), () -> one.add("id", result.id()));
          one.add("success", result.fault().isEmpty()).add("errors", errors);
          all.add(saysCreated ? one.add("created", result.created()) : one);
        });
    return Reply.json(200, all.build());
  }
}
