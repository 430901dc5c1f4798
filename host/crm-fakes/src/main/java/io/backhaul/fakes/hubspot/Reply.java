package io.backhaul.fakes.hubspot;

import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** An answer, before the headers that every answer has. */
record Reply(int status, JsonValue body) {
  static Reply ok(JsonObjectBuilder body) {
    return new Reply(200, body.build());
  }

  static Reply empty() {
    return new Reply(204, JsonValue.NULL);
  }

  static Reply batch(List<JsonObject> results, List<JsonObject> errors) {
    String now = Instant.now().toString();
    JsonObjectBuilder body =
        Json.object()
            .add("status", "COMPLETE")
            .add("results", array(results))
            .add("startedAt", now)
            .add("completedAt", now);
    if (!errors.isEmpty()) {
      body.add("numErrors", errors.size()).add("errors", array(errors));
    }
    return new Reply(errors.isEmpty() ? 200 : 207, body.build());
  }

  static JsonArray array(Collection<? extends JsonValue> values) {
    JsonArrayBuilder array = Json.array();
    values.forEach(array::add);
    return array.build();
  }

  static JsonObjectBuilder context(String name, Collection<String> values) {
    return Json.object().add(name, Json.PROVIDER.createArrayBuilder(values));
  }
}
