package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.Field;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads one object's records by batch, which unlike search does not lag behind writes. */
record Finder(Api api, String object, Field unique) {
  /**
   * The records by key. A contact that has the address only as an additional one is left out, as it
   * is another row's record, or nobody's.
   */
  Map<String, JsonValue> byKey(Collection<String> keys, Http http) {
    Map<String, JsonValue> found = new HashMap<>();
    for (JsonValue record : read(keys, true, http)) {
      found.put(key(record), record);
    }
    return found;
  }

  /** Those of the ids whose records have a value in the unique property. */
  Set<String> withKey(Collection<String> ids, Http http) {
    return read(ids, false, http).stream()
        .filter(record -> !key(record).isEmpty())
        .map(record -> Json.text(record, "id"))
        .collect(Collectors.toSet());
  }

  String key(JsonValue record) {
    return unique.key(Answers.property(record, unique.name()));
  }

  Request request(List<String> values, boolean byKey) {
    JsonObjectBuilder body =
        Api.inputs(values, Api::id)
            .add(
                "properties",
                Json.array().add(unique.name()).add(OwnApp.SOURCE).add(OwnApp.SOURCE_ID))
            .add("propertiesWithHistory", Json.array());
    return api.objects(object, "read", byKey ? body.add("idProperty", unique.name()) : body);
  }

  private List<JsonValue> read(Collection<String> values, boolean byKey, Http http) {
    List<JsonValue> records = new ArrayList<>();
    for (List<String> batch : Api.batches(values)) {
      Response answer = http.send(request(batch, byKey));
      if (answer.status() != 404 || !Problem.of(answer).notFound()) {
        records.addAll(Answers.results(answer));
      } else if (batch.size() > 1) {
        // That one is missing says nothing of the others.
        records.addAll(read(batch.subList(0, batch.size() / 2), byKey, http));
        records.addAll(read(batch.subList(batch.size() / 2, batch.size()), byKey, http));
      }
    }
    return records;
  }
}
