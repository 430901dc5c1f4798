package io.backhaul.plugins.crm.hubspot;

import static java.util.Objects.requireNonNull;

import io.backhaul.plugins.crm.CallFailedException;
import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Write;
import io.backhaul.plugins.crm.hubspot.BatchAnswer.Input;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.RunContext;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Writes one object's records through the batch endpoints. */
final class HubSpotRecords implements Records {
  private static final String STAGE = "lifecyclestage";

  private final Api api;
  private final OwnApp app;
  private final String object;
  private final Field match;
  private final boolean caseSensitive;
  private final Finder finder;

  /** Records that this run created, whose rows must be sent again and will then not look new. */
  private final Set<String> unreported = ConcurrentHashMap.newKeySet();

  HubSpotRecords(Api api, OwnApp app, String object, Field match, boolean caseSensitive) {
    this.api = api;
    this.app = app;
    this.object = object;
    this.match = match;
    this.caseSensitive = caseSensitive;
    this.finder = new Finder(api, object, match);
  }

  @Override
  public int batchRows() {
    return Api.BATCH;
  }

  /** An answer repeats what was sent, and must stay within what the host reads. */
  @Override
  public int batchBytes() {
    return 512 << 10;
  }

  /** HubSpot does not document how it compares the values of a unique property. */
  @Override
  public boolean mayIgnoreCase() {
    return !caseSensitive;
  }

  @Override
  public Map<String, List<Found>> find(Set<String> keys, Http http, RunContext run) {
    Map<String, List<Found>> found = new HashMap<>();
    finder
        .byKey(keys, http)
        .forEach(
            (key, record) ->
                found.put(
                    key, List.of(new Found(id(record), app.createdByUsAt(record, http, run)))));
    return found;
  }

  @Override
  public Map<Change, Result> upsert(List<Write> writes, Http http, RunContext run) {
    return write(writes.stream().map(it -> input(it.key(), it)).toList(), true, http, run);
  }

  @Override
  public Map<Change, Result> update(Map<String, Write> byId, Http http, RunContext run) {
    List<Input> inputs =
        byId.entrySet().stream().map(it -> input(it.getKey(), it.getValue())).toList();
    return write(inputs, false, http, run);
  }

  @Override
  public Map<Change, Result> delete(Map<String, Change> byId, Http http, RunContext run) {
    Response answer = http.send(api.objects(object, "archive", Api.inputs(byId.keySet(), Api::id)));
    if (answer.status() == 404 || answer.status() == 207) {
      // One went between the lookup and now, and the next lookup will tell which are left.
      throw CallFailedException.unconfirmed(Integer.toString(answer.status()), answer.text());
    }
    Answers.requireSuccess(answer);
    Map<Change, Result> results = new HashMap<>();
    byId.forEach((id, change) -> results.put(change, new Done(id, false)));
    return results;
  }

  @Override
  public List<Request> previewFind(Set<String> keys) {
    return Api.batches(keys).stream().map(batch -> finder.request(batch, true)).toList();
  }

  @Override
  public List<Request> previewUpsert(List<Write> writes) {
    List<Request> requests = new ArrayList<>(new Links(api, object, writes).preview());
    requests.add(request(writes.stream().map(it -> input(it.key(), it)).toList(), true));
    return requests;
  }

  private Map<Change, Result> write(List<Input> all, boolean upsert, Http http, RunContext run) {
    Map<Change, Result> results = new HashMap<>();
    Links links = new Links(api, object, all.stream().map(Input::write).toList());
    links.findParents(http).forEach((change, outcome) -> results.put(change, new Failed(outcome)));
    List<Input> inputs =
        all.stream().filter(it -> !results.containsKey(it.write().change())).toList();
    if (inputs.isEmpty()) {
      return results;
    }
    JsonObject content = Answers.read(http.send(request(inputs, upsert)));
    for (JsonValue record : Members.list(content, "results")) {
      if (Members.flag(record, "new")) {
        unreported.add(id(record));
        app.learnFrom(record, run);
      }
    }
    BatchAnswer answer =
        new BatchAnswer(inputs, content, upsert ? finder::key : HubSpotRecords::id);
    answer.failures.forEach((it, outcome) -> results.put(it.write().change(), new Failed(outcome)));
    List<Input> written = inputs.stream().filter(answer.results::containsKey).toList();
    Map<Change, Outcome> unfinished = finish(written, answer, links, http);
    answer.results.forEach(
        (input, record) -> {
          Outcome outcome = unfinished.get(input.write().change());
          results.put(
              input.write().change(),
              outcome == null
                  ? new Done(id(record), unreported.remove(id(record)))
                  : new Failed(outcome));
        });
    return results;
  }

  /** The calls that follow a write. As the records exist by now, a failure leaves them in doubt. */
  private Map<Change, Outcome> finish(
      List<Input> written, BatchAnswer answer, Links links, Http http) {
    List<Links.Child> children = new ArrayList<>();
    Map<String, String> stages = new LinkedHashMap<>();
    for (Input input : written) {
      JsonValue record = requireNonNull(answer.results.get(input));
      children.add(new Links.Child(id(record), Members.flag(record, "new"), input.write()));
      heldBack(input.write(), record).ifPresent(stage -> stages.put(id(record), stage));
    }
    try {
      if (!stages.isEmpty()) {
        setStages(stages.keySet(), id -> "", http);
        setStages(stages.keySet(), id -> requireNonNull(stages.get(id)), http);
      }
      links.apply(children, http);
      return Map.of();
    } catch (CallFailedException failed) {
      if (failed.outcomes() instanceof Outcomes.Refused && written.size() > 1) {
        throw failed;
      }
      Duration delay =
          failed.outcomes() instanceof Outcomes.All all
                  && all.outcome() instanceof Outcome.Deferred busy
              ? busy.delay()
              : Duration.ZERO;
      Outcome doubt =
          new Outcome.Unconfirmed(
              "",
              "The record is written, but not its links or stage. " + failed.getMessage(),
              delay);
      return written.stream().collect(Collectors.toMap(it -> it.write().change(), it -> doubt));
    }
  }

  /** HubSpot silently keeps a later lifecycle stage, unless that is cleared first. */
  private static Optional<String> heldBack(Write write, JsonValue record) {
    String kept = Answers.property(record, STAGE);
    return write.values().entrySet().stream()
        .filter(value -> value.getKey().name().equals(STAGE))
        .map(value -> Json.text(value.getValue()))
        .filter(sent -> !sent.isEmpty() && !kept.isEmpty() && !kept.equals(sent))
        .findFirst();
  }

  private void setStages(Set<String> ids, UnaryOperator<String> stage, Http http) {
    JsonObjectBuilder body =
        Api.inputs(
            ids, id -> Api.id(id).add("properties", Json.object().add(STAGE, stage.apply(id))));
    Answers.requireEvery(http.send(api.objects(object, "update", body)));
  }

  private Request request(List<Input> inputs, boolean upsert) {
    return api.objects(
        object, upsert ? "upsert" : "update", Api.inputs(inputs, it -> json(it, upsert)));
  }

  private JsonObjectBuilder json(Input input, boolean upsert) {
    // The id sets a new contact's address. Sent again, an additional one might replace the primary.
    boolean byEmail = object.equals(Catalog.CONTACTS) && match.name().equals(Catalog.EMAIL);
    JsonObjectBuilder properties = Json.object();
    input
        .write()
        .values()
        .forEach(
            (field, value) -> {
              if (!field.equals(match)) {
                properties.add(field.name(), Json.text(value));
              } else if (!(upsert && byEmail)) {
                properties.add(field.name(), input.write().key());
              }
            });
    JsonObjectBuilder json = Api.id(input.id());
    if (upsert) {
      json.add("idProperty", match.name());
    } else if (input.write().values().isEmpty()) {
      // HubSpot may refuse an update of no property, as when only a link is to be cleared.
      properties.add(match.name(), input.write().key());
    }
    return json.add("objectWriteTraceId", input.trace()).add("properties", properties);
  }

  private static Input input(String id, Write write) {
    return new Input(id, Integer.toString(write.change().position()), write);
  }

  private static String id(JsonValue record) {
    String id = Json.text(record, "id");
    if (id.isEmpty()) {
      throw CallFailedException.unconfirmed("", "HubSpot's answer has a record with no id");
    }
    return id;
  }
}
