package io.backhaul.fakes.hubspot;

import io.backhaul.spi.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The links between records. Ids are unique across objects, and each link goes both ways. */
final class Associations {
  private static final int PAGE = 500;
  private static final int CONTACT_TO_COMPANY = 279;

  /** Each link has its label, or an empty one. */
  private final Map<String, Map<String, String>> links = new HashMap<>();

  void link(String one, String other, String label) {
    of(one).put(other, label);
    of(other).put(one, label);
  }

  List<String> linked(String id, Table to) {
    return of(id).keySet().stream().filter(to.rows::containsKey).toList();
  }

  Reply read(Table to, JsonObject body) {
    List<JsonObject> results = new ArrayList<>();
    List<JsonObject> errors = new ArrayList<>();
    for (JsonObject input : Portal.inputs(body, 1_000)) {
      String id = Json.text(input, "id");
      List<String> all = linked(id, to);
      if (all.isEmpty()) {
        errors.add(RefusalException.notFound(List.of(id)).error());
        continue;
      }
      int from = Integer.parseInt(input.getString("after", "0"));
      int end = Math.min(all.size(), from + PAGE);
      JsonObjectBuilder result =
          Json.object()
              .add("from", id(id))
              .add(
                  "to",
                  Reply.array(all.subList(from, end).stream().map(it -> json(id, it)).toList()));
      if (end < all.size()) {
        result.add("paging", Json.object().add("next", Json.object().add("after", "" + end)));
      }
      results.add(result.build());
    }
    return Reply.batch(results, errors);
  }

  Reply associate(Table from, Table to, JsonObject body) {
    List<JsonObject> results = new ArrayList<>();
    List<JsonObject> errors = new ArrayList<>();
    for (JsonObject input : Portal.inputs(body, Portal.BATCH)) {
      String one = Json.text(input.getJsonObject("from"), "id");
      String other = Json.text(input.getJsonObject("to"), "id");
      if (!from.rows.containsKey(one) || !to.rows.containsKey(other)) {
        errors.add(RefusalException.notFound(List.of(one, other)).error());
        continue;
      }
      link(one, other, of(one).getOrDefault(other, ""));
      JsonObjectBuilder type =
          Json.object()
              .add("associationCategory", "HUBSPOT_DEFINED")
              .add("associationTypeId", CONTACT_TO_COMPANY);
      results.add(
          Json.object()
              .add("from", id(one))
              .add("to", id(other))
              .add("associationSpec", type)
              .build());
    }
    return Reply.batch(results, errors);
  }

  Reply archive(JsonObject body) {
    for (JsonObject input : Portal.inputs(body, Portal.BATCH)) {
      String one = Json.text(input.getJsonObject("from"), "id");
      for (JsonValue to : input.getJsonArray("to")) {
        of(one).remove(Json.text(to, "id"));
        of(Json.text(to, "id")).remove(one);
      }
    }
    return Reply.empty();
  }

  private JsonObject json(String from, String to) {
    JsonArrayBuilder types =
        Json.array()
            .add(
                Json.object()
                    .add("category", "HUBSPOT_DEFINED")
                    .add("typeId", CONTACT_TO_COMPANY)
                    .addNull("label"));
    String label = of(from).getOrDefault(to, "");
    if (!label.isEmpty()) {
      types.add(Json.object().add("category", "USER_DEFINED").add("typeId", 9).add("label", label));
    }
    return Json.object()
        .add("toObjectId", Long.parseLong(to))
        .add("associationTypes", types)
        .build();
  }

  private Map<String, String> of(String id) {
    return links.computeIfAbsent(id, unused -> new LinkedHashMap<>(2));
  }

  private static JsonObjectBuilder id(String id) {
    return Json.object().add("id", id);
  }
}
