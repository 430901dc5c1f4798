package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.RunContext;
import java.util.UUID;

/**
 * Whether the delete endpoint has ever confirmed a delete. Only then does a 404 mean that a record
 * is gone, since a mistyped path answers 404 too.
 */
final class DeleteHistory {
  private static final String FACT = "confirmed_delete_endpoint";

  private final String fingerprint;
  private volatile String confirmedInRun = "";

  DeleteHistory(Endpoint delete) {
    // Not the path itself, which may be long or hold a key in its query.
    this.fingerprint =
        UUID.nameUUIDFromBytes((delete.method() + " " + delete.path()).getBytes(UTF_8)).toString();
  }

  void note(Outcomes outcomes, RunContext run) {
    if (!run.runId().equals(confirmedInRun) && anyDelivered(outcomes)) {
      if (!isProven(run)) {
        run.remember(FACT, fingerprint);
      }
      confirmedInRun = run.runId();
    }
  }

  /** The outcome of a single row's delete that was answered with 404 or 410. */
  Outcome notFound(Response answer, RunContext run) {
    return isProven(run)
        ? Outcome.DELIVERED
        : new Outcome.Rejected(
            Integer.toString(answer.status()),
            ("The record is already gone, or delete.path is wrong. This counts as deleted only once the endpoint has confirmed another delete. "
                    + answer.text())
                .strip());
  }

  private boolean isProven(RunContext run) {
    return run.recall(FACT).filter(fingerprint::equals).isPresent();
  }

  private static boolean anyDelivered(Outcomes outcomes) {
    return outcomes instanceof Outcomes.Each each
        ? each.outcomes().containsValue(Outcome.DELIVERED)
        : outcomes.equals(new Outcomes.All(Outcome.DELIVERED));
  }
}
