package io.backhaul.plugins.crm.salesforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.plugins.crm.CallFailedException;
import io.backhaul.plugins.crm.Quota;
import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The addresses of one org's REST API, and what its answers mean for a call as a whole. */
record Api(String origin, int version) {
  static final String RENEWAL = "later, as calls stop counting after 24 hours";

  private static final Pattern USAGE =
      Pattern.compile("(?:^|[ ,;])api-usage=([0-9]{1,15})/([0-9]{1,15})");

  /** Whatever the rows, so splitting their batch would only use up calls. */
  private static final Set<String> MISCONFIGURED =
      Set.of("INVALID_FIELD", "INVALID_TYPE", "INVALID_FIELD_FOR_INSERT_UPDATE");

  Request get(String path) {
    return bare("GET", path);
  }

  Request bare(String method, String path) {
    return new Request(method, url(path), Map.of(), new byte[0], false);
  }

  Request json(String method, String path, JsonObjectBuilder body) {
    return Request.json(method, url(path), Json.write(body.build()).getBytes(UTF_8));
  }

  URI url(String path) {
    return URI.create(origin + "/services/data/v" + version + ".0" + path);
  }

  static Optional<Quota.Usage> usage(Response answer) {
    return answer
        .header("Sforce-Limit-Info")
        .map(USAGE::matcher)
        .filter(Matcher::find)
        .map(
            it -> {
              long limit = Long.parseLong(it.group(2));
              return new Quota.Usage(limit, limit - Long.parseLong(it.group(1)), RENEWAL);
            });
  }

  /** The JSON of a success. Fails as {@link #require} does. */
  static JsonValue read(Response answer) {
    return require(answer).json().orElseThrow(() -> unreadable(answer));
  }

  static CallFailedException unreadable(Response answer) {
    String reason =
        "The answer (HTTP %d) is not one that Salesforce's API gives. Check the destination's url."
            .formatted(answer.status());
    return CallFailedException.unconfirmed(Integer.toString(answer.status()), reason);
  }

  /**
   * Lets a success through.
   *
   * @throws CallFailedException if a later or smaller call may succeed
   * @throws SyncException if none would
   */
  static Response require(Response answer) {
    if (answer.successful()) {
      return answer;
    }
    Refusal refusal = Refusal.of(answer);
    String said = "Salesforce answered HTTP %d, %s".formatted(answer.status(), refusal);
    if (refusal.code().equals("REQUEST_LIMIT_EXCEEDED") && isDaily(refusal, answer)) {
      throw Quota.exhausted("Salesforce", refusal.toString(), RENEWAL);
    }
    refusal.stopIfOrgIsFull();
    if (refusal.passes()) {
      throw new CallFailedException(
          said,
          new Outcomes.All(
              new Outcome.Deferred(refusal.code(), refusal.message(), answer.retryAfter())));
    }
    if (answer.status() == 410) {
      throw new SyncException(said + " Set the destination's api_version to one that it supports.");
    }
    if (answer.status() == 403
        || answer.status() == 404
        || MISCONFIGURED.contains(refusal.code())) {
      throw new SyncException(
          said
              + " Check the destination's url and api_version, the mapping, and the user's permissions.");
    }
    Outcomes outcomes = Outcomes.of(answer);
    throw new CallFailedException(
        said,
        outcomes instanceof Outcomes.Refused
            ? new Outcomes.Refused(refusal.code(), refusal.message())
            : outcomes);
  }

  /** The same code also means too many long calls at once, and the wording is not documented. */
  private static boolean isDaily(Refusal refusal, Response answer) {
    return refusal.message().contains("TotalRequests")
        || usage(answer)
            .map(it -> it.remaining() <= 0)
            .orElse(!refusal.message().contains("Concurrent"));
  }
}
