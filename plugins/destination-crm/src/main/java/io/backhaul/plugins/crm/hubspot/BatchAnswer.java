package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.CallFailedException;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Write;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Gives each input of a batch write its own result or error, and never by position. */
final class BatchAnswer {
  /**
   * One record of a batch write.
   *
   * @param id the match value's key in an upsert, and the record's id in an update
   */
  record Input(String id, String trace, Write write) {}

  final IdentityHashMap<Input, JsonValue> results = new IdentityHashMap<>();
  final IdentityHashMap<Input, Outcome> failures = new IdentityHashMap<>();

  private final Map<String, Input> byTrace = new HashMap<>();
  private final Map<String, Input> byId = new HashMap<>();

  /**
   * Matches an answer to its inputs. One that it does not mention is in neither map.
   *
   * @param idOf what a result would have had as its input's id
   * @throws CallFailedException if only smaller batches can tell which input the answer is about
   */
  BatchAnswer(List<Input> inputs, JsonObject content, Function<JsonValue, String> idOf) {
    for (Input input : inputs) {
      byTrace.put(input.trace(), input);
      byId.put(input.id(), input);
    }
    List<JsonValue> records = Members.list(content, "results");
    List<Problem> strayErrors = new ArrayList<>();
    for (Problem problem : Problem.within(content)) {
      if (records.isEmpty()) {
        problem.stopIfOfTheMapping();
      }
      List<Input> named = named(byTrace, problem.context("objectWriteTraceId"));
      named = named.isEmpty() ? named(byId, problem.context("ids")) : named;
      named.forEach(
          it -> failures.put(it, new Outcome.Rejected(problem.code("207"), problem.words())));
      if (named.isEmpty()) {
        strayErrors.add(problem);
      }
    }
    List<JsonValue> strayResults = new ArrayList<>();
    for (JsonValue record : records) {
      Input input =
          byTrace.getOrDefault(
              Json.text(record, "objectWriteTraceId"), byId.get(idOf.apply(record)));
      if (input == null
          || failures.containsKey(input)
          || results.putIfAbsent(input, record) != null) {
        strayResults.add(record);
      }
    }
    List<Input> left =
        inputs.stream()
            .filter(it -> !results.containsKey(it) && !failures.containsKey(it))
            .toList();
    if (!strayErrors.isEmpty()) {
      doubt(inputs, left, strayErrors.get(0).code("207"), strayErrors.get(0).words());
    } else if (inputs.size() == 1 && left.size() == 1 && strayResults.size() == 1) {
      // As when a contact is written by an additional address, and shows its primary one.
      results.put(left.get(0), strayResults.get(0));
    } else if (!strayResults.isEmpty()) {
      doubt(inputs, left, "", "HubSpot's answer has results that name no row of the request");
    }
  }

  /** The rows in doubt are sent again by themselves, and split if that tells no more. */
  private void doubt(List<Input> inputs, List<Input> left, String code, String words) {
    if (left.size() == inputs.size()) {
      throw new CallFailedException(words, new Outcomes.Refused(code, words));
    }
    left.forEach(it -> failures.put(it, new Outcome.Unconfirmed(code, words, Duration.ZERO)));
  }

  private static List<Input> named(Map<String, Input> inputs, List<String> names) {
    return names.stream().map(inputs::get).filter(Objects::nonNull).toList();
  }
}
