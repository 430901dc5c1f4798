package io.backhaul.fakes.hubspot;

import io.backhaul.fakes.hubspot.Table.Row;
import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An account's objects, and the batch calls on their records. */
final class Portal {
  static final String OUR_APP = "4100";
  static final int BATCH = 100;

  final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  final List<Table> tables;
  Duration clockAhead = Duration.ZERO;

  private long lastId = 1_000;

  Portal() {
    Stream.of(Quirk.values()).filter(Quirk::usual).forEach(quirks::add);
    tables =
        List.of(
            new Table(
                "contacts",
                "0-1",
                List.of(),
                quirks,
                Property.of("email", "string"),
                Property.of("firstname", "string"),
                Property.of("lastname", "string"),
                Property.of("phone", "string"),
                Property.of("score", "number"),
                Property.of("vip", "bool"),
                Property.of("renewal_date", "date"),
                Property.of("last_seen", "datetime"),
                Property.choice("plan", "select", "free", "pro", "pro_plus"),
                Property.choice("interests", "checkbox", "golf", "chess", "rock_climbing"),
                Property.choice("lifecyclestage", "radio", "subscriber", "lead", "customer")),
            new Table(
                "companies",
                "0-2",
                List.of(),
                quirks,
                Property.of("name", "string"),
                Property.of("domain", "string")),
            new Table(
                "deals",
                "0-3",
                List.of("dealname", "dealstage", "pipeline"),
                quirks,
                Property.of("dealname", "string"),
                Property.choice("dealstage", "radio", "appointmentscheduled", "closedwon"),
                Property.choice("pipeline", "select", "default"),
                Property.of("amount", "number")),
            new Table(
                "workspaces",
                "2-77",
                List.of("title"),
                quirks,
                Property.of("title", "string"),
                Property.of("seats", "number")));
  }

  Instant now() {
    return Instant.now().plus(clockAhead).truncatedTo(ChronoUnit.MILLIS);
  }

  Table table(String name) {
    return tables.stream()
        .filter(it -> name.equals(it.qualifiedName()) || name.equals(it.typeId))
        .findFirst()
        .orElseThrow(() -> RefusalException.invalid("Unable to infer object type from: " + name));
  }

  Row blank(Instant createdAt, String source, String sourceId) {
    String id = Long.toString(++lastId);
    return new Row(
        id,
        createdAt,
        Map.of("hs_object_id", id, "hs_object_source", source, "hs_object_source_id", sourceId));
  }

  static List<JsonObject> inputs(JsonObject body, int most) {
    if (!(body.get("inputs") instanceof JsonArray inputs) || inputs.isEmpty()) {
      throw RefusalException.invalid("inputs must be a list with at least one item");
    }
    if (inputs.size() > most) {
      throw RefusalException.invalid("A batch takes at most " + most + " inputs");
    }
    return inputs.getValuesAs(JsonObject.class);
  }

  Reply read(Table table, JsonObject body) {
    String by = Json.text(body, "idProperty");
    List<String> wanted =
        body.getOrDefault("properties", JsonValue.EMPTY_JSON_ARRAY)
            .asJsonArray()
            .getValuesAs(Json::text);
    Map<String, JsonObject> results = new LinkedHashMap<>();
    List<String> missing = new ArrayList<>();
    for (JsonObject input : inputs(body, BATCH)) {
      String id = Json.text(input, "id");
      find(table, by, id)
          .ifPresentOrElse(
              it -> results.put(it.id(), json(it, wanted).build()), () -> missing.add(id));
    }
    if (!missing.isEmpty() && !quirks.contains(Quirk.MISSING_RECORDS_GIVE_207)) {
      throw RefusalException.notFound(missing);
    }
    return batch(
        results.values(),
        missing.isEmpty() ? List.of() : List.of(RefusalException.notFound(missing).error()));
  }

  Reply archive(Table table, JsonObject body) {
    List<String> ids = inputs(body, BATCH).stream().map(it -> Json.text(it, "id")).toList();
    if (!ids.stream().allMatch(id -> id.matches("[0-9]+"))) {
      throw RefusalException.invalid("Only record ids can be archived");
    }
    if (!table.rows.keySet().containsAll(ids)
        && !quirks.contains(Quirk.ARCHIVE_IGNORES_UNKNOWN_IDS)) {
      throw RefusalException.notFound(
          ids.stream().filter(id -> !table.rows.containsKey(id)).toList());
    }
    ids.forEach(table::remove);
    return Reply.empty();
  }

  Reply write(Table table, JsonObject body, boolean upsert, Predicate<String> overlooked) {
    List<JsonObject> inputs = inputs(body, BATCH);
    refuseRepeats(table, inputs, upsert);
    boolean byRow =
        quirks.contains(Quirk.ERRORS_BY_ROW)
            && inputs.stream()
                    .map(it -> Json.text(it, "objectWriteTraceId"))
                    .filter(it -> !it.isEmpty())
                    .distinct()
                    .count()
                == inputs.size();
    List<JsonObject> results = new ArrayList<>();
    List<JsonObject> errors = new ArrayList<>();
    Deque<Runnable> undo = new ArrayDeque<>();
    for (JsonObject input : inputs) {
      try {
        if (!overlooked.test(Json.text(input, "id"))) {
          results.add(write(table, input, upsert, undo));
        }
      } catch (RefusalException refusal) {
        if (!byRow || (refusal.status == 409 && quirks.contains(Quirk.CONFLICT_FAILS_BATCH))) {
          undo.forEach(Runnable::run);
          throw refusal;
        }
        errors.add(refusal.traced(Json.text(input, "objectWriteTraceId")));
      }
    }
    return batch(results, errors);
  }

  private JsonObject write(Table table, JsonObject input, boolean upsert, Deque<Runnable> undo) {
    String id = Json.text(input, "id");
    String by = upsert ? Json.text(input, "idProperty") : "";
    Optional<Row> old = find(table, by, id);
    if (old.isEmpty() && by.isEmpty()) {
      throw RefusalException.notFound(List.of(id));
    }
    JsonObjectBuilder sent = old.isEmpty() ? Json.object().add(by, id) : Json.object();
    input.getOrDefault("properties", JsonValue.EMPTY_JSON_OBJECT).asJsonObject().forEach(sent::add);
    JsonObject properties = sent.build();
    Row row = table.changed(old.orElseGet(() -> blank(now(), "INTEGRATION", OUR_APP)), properties);
    table.put(row);
    undo.push(() -> old.ifPresentOrElse(table::put, () -> table.remove(row.id())));

    Set<String> shown = new LinkedHashSet<>(properties.keySet());
    if (upsert) {
      shown.add(by);
    }
    if (quirks.contains(Quirk.RESULTS_NAME_THE_CREATOR)) {
      shown.addAll(List.of("hs_object_source", "hs_object_source_id"));
    }
    JsonObjectBuilder result = json(row, shown);
    if (quirks.contains(Quirk.RESULTS_ECHO_TRACE_IDS) && input.containsKey("objectWriteTraceId")) {
      result.add("objectWriteTraceId", Json.text(input, "objectWriteTraceId"));
    }
    return (upsert ? result.add("new", old.isEmpty()) : result).build();
  }

  private void refuseRepeats(Table table, List<JsonObject> inputs, boolean upsert) {
    Set<List<String>> seen = new HashSet<>();
    List<String> repeated = new ArrayList<>();
    for (JsonObject input : inputs) {
      String by = Json.text(input, "idProperty");
      if (upsert) {
        requireUnique(table, by);
      }
      if (!seen.add(table.entry(by, Json.text(input, "id")))) {
        repeated.add(Json.text(input, "id"));
      }
    }
    if (!repeated.isEmpty() && quirks.contains(Quirk.REPEATED_ID_FAILS_BATCH)) {
      throw new RefusalException(
          400,
          RefusalException.error("VALIDATION_ERROR", "Duplicate IDs found in batch input")
              .add("context", Reply.context("ids", repeated)));
    }
  }

  private static Optional<Row> find(Table table, String by, String value) {
    if (by.isEmpty()) {
      return Optional.ofNullable(table.rows.get(value));
    }
    requireUnique(table, by);
    return table.find(by, value);
  }

  private static void requireUnique(Table table, String property) {
    if (!table.identifies(property)) {
      throw RefusalException.invalid("'%s' is not a unique property".formatted(property));
    }
  }

  private Reply batch(Collection<JsonObject> results, List<JsonObject> errors) {
    List<JsonObject> ordered = new ArrayList<>(results);
    if (quirks.contains(Quirk.UNORDERED_RESULTS)) {
      Collections.reverse(ordered);
    }
    return Reply.batch(ordered, errors);
  }

  private JsonObjectBuilder json(Row row, Collection<String> shown) {
    JsonObjectBuilder properties = Json.object().add("hs_object_id", row.id());
    for (String name : shown) {
      String value = row.get(name);
      properties.add(name, value.isEmpty() ? JsonValue.NULL : Json.PROVIDER.createValue(value));
    }
    return Json.object()
        .add("id", row.id())
        .add("properties", properties)
        .add("createdAt", row.createdAt().toString())
        .add("updatedAt", now().toString())
        .add("archived", false);
  }
}
