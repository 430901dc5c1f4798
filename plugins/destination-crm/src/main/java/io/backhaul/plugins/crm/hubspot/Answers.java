package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.CallFailedException;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Quota;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Reads HubSpot's answers, and decides what a failed call means for its rows. */
final class Answers {
  private static final int LOCKED = 423;
  private static final int MOVING = 477;

  private Answers() {}

  /** The body of a success. Throws for anything else. */
  static JsonObject read(Response answer) {
    requireSuccess(answer);
    if (answer.json().orElse(JsonValue.NULL) instanceof JsonObject content) {
      return content;
    }
    throw CallFailedException.unconfirmed(
        Integer.toString(answer.status()),
        answer.truncated()
            ? "HubSpot's answer is too long to read. Lower the destination's concurrency"
            : "The answer is not HubSpot's JSON: " + answer.text());
  }

  /** The results of a read, in which a record that is not there is no failure. */
  static List<JsonValue> results(Response answer) {
    JsonObject content = read(answer);
    for (Problem problem : Problem.within(content)) {
      if (!problem.notFound()) {
        throw CallFailedException.unconfirmed(problem.code("207"), problem.words());
      }
    }
    if (!(content.get("results") instanceof JsonArray results)) {
      throw CallFailedException.unconfirmed(
          "", "HubSpot's answer has no results: " + answer.text());
    }
    return results;
  }

  /** For a call in which the failure of any input is the failure of all. */
  static void requireEvery(Response answer) {
    requireSuccess(answer);
    List<Problem> problems = Problem.within(answer.json().orElse(JsonValue.NULL));
    if (!problems.isEmpty()) {
      Problem first = problems.get(0);
      throw new CallFailedException(
          first.words(), new Outcomes.Refused(first.code("207"), first.words()));
    }
  }

  static void requireSuccess(Response answer) {
    if (answer.successful()) {
      return;
    }
    int status = answer.status();
    Problem problem = Problem.of(answer);
    String words = problem.json() instanceof JsonObject ? problem.words() : answer.text();
    String said = "HubSpot answered HTTP " + status + (words.isBlank() ? "" : ": " + words);
    if (status == 429 && Json.text(problem.json(), "policyName").equals("DAILY")) {
      throw Quota.exhausted(HubSpot.NAME, words, RateLimits.RENEWAL);
    }
    if (status == 403) {
      List<String> scopes =
          Problem.within(problem.json()).stream()
              .flatMap(detail -> detail.context("requiredGranularScopes").stream())
              .toList();
      throw new SyncException(
          "%s. Give the key or app the scopes that it lacks%s."
              .formatted(said, scopes.isEmpty() ? "" : ": " + String.join(" or ", scopes)));
    }
    if (status == 404 && !problem.notFound()) {
      throw new SyncException(said + ". Check base_url, api_version and the target's object.");
    }
    problem.stopIfOfTheMapping();
    Outcomes outcomes = Outcomes.of(answer);
    if (busy(answer)) {
      outcomes =
          new Outcomes.All(new Outcome.Deferred(Integer.toString(status), words, wait(answer)));
    } else if (outcomes instanceof Outcomes.Refused refused && !words.isBlank()) {
      outcomes = new Outcomes.Refused(problem.code(refused.code()), words);
    }
    throw new CallFailedException(said, outcomes);
  }

  static boolean busy(Response answer) {
    return Set.of(429, LOCKED, MOVING).contains(answer.status());
  }

  static String property(JsonValue record, String name) {
    return Json.text(Members.value(record, "properties"), name);
  }

  private static Duration wait(Response answer) {
    Duration asked = answer.retryAfter();
    if (answer.status() == LOCKED) {
      return Collections.max(List.of(asked, Duration.ofSeconds(2)));
    }
    return asked.isZero() ? RateLimits.window(answer) : asked;
  }
}
