package io.backhaul.histories;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.spi.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * A strict and unreliable destination: an insert of a record that exists fails, as does an update
 * of one that does not. It notes every request that should never have been made.
 */
final class Service implements FakeApi.Behaviour {
  /** A record of the service's own, which is none of Backhaul's business. */
  static final String UNRELATED = "unrelated";

  final List<String> violations = new ArrayList<>();
  private final FakeApi api;
  private final String identity;
  private final Random random;
  private Set<String> mustStay = Set.of();
  private Runnable beforeAnswer = () -> {};
  private int epoch;
  private int faultPercent;
  private boolean rejectsAtRandom;

  Service(FakeApi api, String identity, long seed) {
    this.api = api;
    this.identity = identity;
    random = new Random(seed);
    api.records.clear();
    api.records.put(UNRELATED, Json.object().add("plan", UNRELATED).build());
    api.knowsRecordsBy(identity);
    api.behave(this);
  }

  /** Takes only requests that name this epoch, so that none from a dead process lands late. */
  synchronized void open(int next, int percent, boolean rejects, Set<String> live, Runnable step) {
    epoch = next;
    faultPercent = percent;
    rejectsAtRandom = rejects;
    mustStay = live;
    beforeAnswer = step;
    api.forgetRequests();
  }

  synchronized void shut() {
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
