package io.backhaul.histories;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.spi.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A strict and unreliable destination: an insert of a record that exists fails, as does an update
 * of one that does not. It notes every request that should never have been made.
 */
final class StrictApi implements Service, FakeApi.Behaviour {
  /** A record of the service's own, which is none of Backhaul's business. */
  private static final String UNRELATED = "unrelated";

  private final List<String> violations = new ArrayList<>();
  private final FakeApi api;
  private final String identity;
  private final Random random;
  private Set<String> mustStay = Set.of();
  private Runnable beforeAnswer = () -> {};
  private int epoch;
  private final String target;
  private final Random choices;
  private String planField = "plan";
  private int faultPercent;
  private boolean rejectsAtRandom;

  StrictApi(FakeApi api, long seed) {
    this.api = api;
    random = new Random(seed);
    choices = new Random(random.nextLong());
    identity = pick("email", "id");
    target =
        String.join(
            " ",
            pick("", "\"batch_size\": 2,", "\"batch_size\": 5,"),
            matched() ? "\"match_on\": \"email\"," : "",
            pick(endpoint("upsert"), endpoint("insert") + ", " + endpoint("update")) + ",",
            endpoint("delete"));
    api.records.clear();
    api.records.put(UNRELATED, Json.object().add("plan", UNRELATED).build());
    api.knowsRecordsBy(identity);
    api.behave(this);
  }

  @Override
  public boolean matched() {
    return identity.equals("email");
  }

  @Override
  public String destination(int next) {
    return """
        "type": "http", "base_url": "%s", "headers": {"X-Epoch": "%d"}"""
        .formatted(api.url(), next);
  }

  @Override
  public String connection() {
    planField = choices.nextInt(15) == 0 ? planField + "x" : planField;
    return """
        "target": {%s}, "mapping": {"id": "id", "email": "email", "%s": "plan"}"""
        .formatted(target, planField);
  }

  @Override
  public List<String> takeRequests() {
    List<String> taken = api.requests().stream().map(it -> it.path() + " " + it.body()).toList();
    api.forgetRequests();
    return taken;
  }

  @Override
  public List<String> violations() {
    return violations;
  }

  @Override
  public Map<String, String> records(Set<String> live) {
    assertThat(api.records).as("the service's own record").containsKey(UNRELATED);
    Map<String, String> records = new HashMap<>();
    api.records.forEach(
        (name, record) ->
            records.put(
                name,
                Stream.of("id", "email", planField)
                    .map(field -> FakeApi.text(record.get(field)))
                    .collect(joining(" "))));
    records.remove(UNRELATED);
    return records;
  }

  /** Takes only requests that name this epoch. */
  @Override
  public synchronized void open(
      int next, int percent, boolean rejects, Set<String> live, Runnable step) {
    epoch = next;
    faultPercent = percent;
    rejectsAtRandom = rejects;
    mustStay = live;
    beforeAnswer = step;
    api.forgetRequests();
  }

  @Override
  public synchronized void shut() {
    epoch = -1;
  }

  @Override
  public Answer answer(Request request) {
    Answer answer = decide(request);
    beforeAnswer.run();
    return answer;
  }

  private synchronized Answer decide(Request request) {
    if (!String.valueOf(epoch).equals(request.headers().getFirst("X-Epoch"))) {
      return Answer.NONE;
    }
    List<String> names = request.values(identity);
    if (request.deletes() && names.stream().anyMatch(mustStay::contains)) {
      violations.add("Deleted a live row: " + request.body());
    }
    return switch (random.nextInt(100) < faultPercent ? random.nextInt(5) : -1) {
      case 0 -> Answer.of(503, "down");
      case 1 -> Answer.of(429, "busy");
      case 2 -> {
        strictly(request, names);
        yield Answer.NONE;
      }
      case 3 -> {
        strictly(request, names);
        yield Answer.of(500, "crashed after saving");
      }
      case 4 -> rejectsAtRandom ? Answer.of(400, "not today") : Answer.NONE;
      default -> strictly(request, names);
    };
  }

  private String pick(String... options) {
    return options[choices.nextInt(options.length)];
  }

  private static String endpoint(String name) {
    return "\"%s\": {\"method\": \"POST\", \"path\": \"/%s\"}".formatted(name, name);
  }

  private Answer strictly(Request request, List<String> names) {
    if (!request.deletes() && request.body().contains('"' + Source.BAD + '"')) {
      return Answer.of(422, "bad plan");
    }
    if (request.path().equals("/insert") && names.stream().anyMatch(api.records::containsKey)) {
      return Answer.of(409, "exists");
    }
    if (request.path().equals("/update") && !api.records.keySet().containsAll(names)) {
      violations.add("Updated a record that is not there: " + request.body());
      return Answer.of(404, "no such record");
    }
    return api.apply(request);
  }
}
