package io.backhaul.plugins.crm.salesforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Percent;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes through sObject Collections, whose results come back in the order of the request. */
final class Composite {
  static final int MOST_RECORDS = 200;

  private static final String PATH = "/composite/sobjects";
  private static final Outcome PERHAPS_NEW =
      new Outcome.Unconfirmed(
          "", "Salesforce did not say whether the record is new.", Duration.ZERO);

  private final Api api;
  private final Schema schema;
  private final Map<String, String> headers;

  Composite(Api api, Schema schema, boolean assignmentRules) {
    this.api = api;
    this.schema = schema;
    headers =
        Map.of(
            "Content-Type",
            "application/json",
            "Sforce-Auto-Assign",
            assignmentRules ? "TRUE" : "FALSE");
  }

  Request request(Action action, Field key, List<Item> items) {
    if (action == Action.DELETE) {
      String ids =
          items.stream().map(it -> Percent.encode(it.key())).collect(Collectors.joining(","));
      return api.bare("DELETE", PATH + "?allOrNone=false&ids=" + ids);
    }
    JsonArrayBuilder records = Json.array();
    items.forEach(item -> records.add(record(item.values(schema, key))));
    String body = Json.write(Json.object().add("allOrNone", false).add("records", records).build());
    String path = action == Action.UPSERT ? PATH + "/" + schema.name() + "/" + key.name() : PATH;
    return new Request("PATCH", api.url(path), headers, body.getBytes(UTF_8), false);
  }

  Map<Change, Records.Result> send(Action action, Field key, List<Item> items, Http http) {
    Response answer = http.send(request(action, key, items));
    if (!(Api.read(answer) instanceof JsonArray answers) || answers.size() != items.size()) {
      throw Api.unreadable(answer);
    }
    Map<Change, Records.Result> results = new HashMap<>();
    Map<String, Outcome> retries = new HashMap<>();
    for (int at = 0; at < items.size(); at++) {
      Item item = items.get(at);
      JsonValue one = answers.get(at);
      results.put(
          item.change(),
          Members.flag(one, "success")
              ? done(action, item, one)
              : Refusal.of(Members.list(one, "errors"), "statusCode")
                  .result(action == Action.DELETE, item.key(), retries));
    }
    return results;
  }

  private static Records.Result done(Action action, Item item, JsonValue result) {
    if (action != Action.UPSERT) {
      return new Records.Done(item.key(), false);
    }
    // The next attempt looks the record up first, and so learns whether we created it.
    if (Json.text(result, "created").isEmpty() && !item.change().mayExist()) {
      return new Records.Failed(PERHAPS_NEW);
    }
    return new Records.Done(Json.text(result, "id"), Members.flag(result, "created"));
  }

  private JsonObjectBuilder record(Map<String, JsonValue> values) {
    JsonObjectBuilder record = typed(schema.name());
    values.forEach(
        (name, value) -> {
          int dot = name.indexOf('.');
          if (dot < 0) {
            record.add(name, value);
          } else {
            String relation = name.substring(0, dot);
            record.add(
                Description.relationship(relation),
                typed(Objects.requireNonNull(schema.parents().get(relation)))
                    .add(name.substring(dot + 1), value));
          }
        });
    return record;
  }

  private static JsonObjectBuilder typed(String object) {
    return Json.object().add("attributes", Json.object().add("type", object));
  }
}
