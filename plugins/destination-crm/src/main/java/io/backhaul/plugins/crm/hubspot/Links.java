package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Parent;
import io.backhaul.plugins.crm.Write;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The associations of one batch's records with the parents that their rows name. */
final class Links {
  /** A record that has been written. */
  record Child(String id, boolean isNew, Write write) {}

  private final Api api;
  private final String object;
  private final List<Write> writes;
  private final Map<Parent, Set<String>> keys = new LinkedHashMap<>();
  private final Map<Parent, Map<String, JsonValue>> found = new HashMap<>();

  Links(Api api, String object, List<Write> writes) {
    this.api = api;
    this.object = object;
    this.writes = writes;
    for (Write write : writes) {
      for (Parent parent : write.parents().keySet()) {
        Set<String> named = keys.computeIfAbsent(parent, unused -> new LinkedHashSet<>());
        key(write, parent).ifPresent(named::add);
      }
    }
  }

  List<Request> preview() {
    List<Request> requests = new ArrayList<>();
    keys.forEach(
        (parent, named) ->
            Api.batches(named).forEach(batch -> requests.add(finder(parent).request(batch, true))));
    return requests;
  }

  /** Comes before the write, and rejects the rows whose parent is missing. */
  Map<Change, Outcome> findParents(Http http) {
    keys.forEach((parent, named) -> found.put(parent, finder(parent).byKey(named, http)));
    Map<Change, Outcome> orphans = new HashMap<>();
    for (Write write : writes) {
      for (Parent parent : write.parents().keySet()) {
        Optional<String> key = key(write, parent);
        if (key.isPresent() && parentId(write, parent).isEmpty()) {
          orphans.put(
              write.change(),
              new Outcome.Rejected(
                  "PARENT_NOT_FOUND",
                  "HubSpot has no record of %s whose %s is '%s'. Sync that first"
                      .formatted(parent.relation(), parent.field().name(), key.get())));
        }
      }
    }
    return orphans;
  }

  void apply(List<Child> children, Http http) {
    for (Parent parent : keys.keySet()) {
      apply(
          parent,
          children.stream().filter(it -> it.write().parents().containsKey(parent)).toList(),
          http);
    }
  }

  private void apply(Parent parent, List<Child> children, Http http) {
    Map<String, List<JsonValue>> existing =
        read(parent, children.stream().filter(it -> !it.isNew()).map(Child::id).toList(), http);
    Map<String, String> missing = new LinkedHashMap<>();
    Map<String, Set<String>> stale = new LinkedHashMap<>();
    for (Child child : children) {
      Optional<String> wanted = parentId(child.write(), parent);
      wanted.ifPresent(id -> missing.put(child.id(), id));
      for (JsonValue link : existing.getOrDefault(child.id(), List.of())) {
        String to = Json.text(link, "toObjectId");
        if (wanted.equals(Optional.of(to))) {
          missing.remove(child.id());
        } else if (!labelled(link)) {
          stale.computeIfAbsent(child.id(), unused -> new LinkedHashSet<>()).add(to);
        }
      }
    }
    // First, so that the new parent is the only one, which HubSpot makes a contact's primary.
    unlink(parent, stale, http);
    if (!missing.isEmpty()) {
      JsonObjectBuilder body =
          Api.inputs(missing.entrySet(), it -> from(it.getKey()).add("to", Api.id(it.getValue())));
      Answers.requireEvery(http.send(request(parent, body, "associate", "default")));
    }
  }

  /** A parent with no value in the unique property cannot be one that a row named, so it stays. */
  private void unlink(Parent parent, Map<String, Set<String>> stale, Http http) {
    Set<String> all = new LinkedHashSet<>();
    stale.values().forEach(all::addAll);
    Set<String> nameable = finder(parent).withKey(all, http);
    stale.values().forEach(ids -> ids.retainAll(nameable));
    stale.values().removeIf(Set::isEmpty);
    if (stale.isEmpty()) {
      return;
    }
    JsonObjectBuilder body =
        Api.inputs(
            stale.entrySet(),
            it -> {
              JsonArrayBuilder to = Json.array();
              it.getValue().forEach(id -> to.add(Api.id(id)));
              return from(it.getKey()).add("to", to);
            });
    Answers.requireEvery(http.send(request(parent, body, "archive")));
  }

  private Map<String, List<JsonValue>> read(Parent parent, List<String> ids, Http http) {
    Map<String, List<JsonValue>> links = new HashMap<>();
    List<JsonObjectBuilder> inputs = ids.stream().map(Api::id).toList();
    Set<List<String>> pages = new HashSet<>();
    while (!inputs.isEmpty()) {
      Response answer = http.send(request(parent, Api.inputs(inputs, it -> it), "read"));
      inputs = new ArrayList<>();
      for (JsonValue result : Answers.results(answer)) {
        String id = Json.text(Members.value(result, "from"), "id");
        links.computeIfAbsent(id, unused -> new ArrayList<>()).addAll(Members.list(result, "to"));
        String after = Json.text(Members.value(Members.value(result, "paging"), "next"), "after");
        if (!after.isEmpty() && pages.add(List.of(id, after))) {
          inputs.add(Api.id(id).add("after", after));
        }
      }
    }
    return links;
  }

  /** We give no labels, so someone else means a link that has one of the account's own. */
  private static boolean labelled(JsonValue link) {
    return Members.list(link, "associationTypes").stream()
        .anyMatch(
            type ->
                !Json.text(type, "label").isEmpty()
                    && !Json.text(type, "category").equals("HUBSPOT_DEFINED"));
  }

  private Optional<String> parentId(Write write, Parent parent) {
    return key(write, parent)
        .map(key -> found.getOrDefault(parent, Map.of()).get(key))
        .map(record -> Json.text(record, "id"));
  }

  private static Optional<String> key(Write write, Parent parent) {
    return Optional.of(Json.text(write.parents().getOrDefault(parent, JsonValue.NULL)))
        .filter(value -> !value.isBlank())
        .map(parent.field()::key);
  }

  private Finder finder(Parent parent) {
    return new Finder(api, parent.object().name(), parent.field());
  }

  private Request request(Parent parent, JsonObjectBuilder body, String... operation) {
    String[] path =
        Stream.concat(Stream.of(object, parent.object().name(), "batch"), Stream.of(operation))
            .toArray(String[]::new);
    return Api.post(api.address("crm/associations", path), body);
  }

  private static JsonObjectBuilder from(String id) {
    return Json.object().add("from", Api.id(id));
  }
}
