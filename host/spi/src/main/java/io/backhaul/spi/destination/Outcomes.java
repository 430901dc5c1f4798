package io.backhaul.spi.destination;

import java.util.Map;
import java.util.Set;

/** What became of a batch. */
public sealed interface Outcomes {
  /** The same for every change. */
  record All(Outcome outcome) implements Outcomes {}

  /** Each change's own. One that is left out is unconfirmed. */
  record Each(Map<Change, Outcome> outcomes) implements Outcomes {}

  /**
   * Refused as a whole, for its content or its size. The host splits the batch until each change
   * has an outcome of its own.
   */
  record Refused(String code, String reason) implements Outcomes {}

  /** What an answer's status means for all the changes in its request. */
  static Outcomes of(Response answer) {
    if (answer.successful()) {
      return new All(Outcome.DELIVERED);
    }
    int status = answer.status();
    String code = Integer.toString(status);
    String reason = answer.body().length == 0 ? "HTTP " + code + " with no body" : answer.text();
    if (status == 429) {
      return new All(new Outcome.Deferred(code, reason, answer.retryAfter()));
    }
    if (status == 408 || status >= 500) {
      return new All(new Outcome.Unconfirmed(code, reason, answer.retryAfter()));
    }
    if (status < 400) {
      String location = answer.header("Location").orElse("(none given)");
      return new All(
          new Outcome.Rejected(
              code,
              "Redirects are not followed. Location: %s. Point the destination at the final address."
                  .formatted(location)));
    }
    boolean whateverTheRows = Set.of(405, 406, 407, 415).contains(status);
    return whateverTheRows
        ? new All(new Outcome.Rejected(code, reason))
        : new Refused(code, reason);
  }
}
