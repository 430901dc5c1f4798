package io.backhaul.plugins.crm;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import java.time.Duration;

/** A call failed for all its rows. The host retries or splits the batch, as the outcomes say. */
public final class CallFailedException extends SyncException {
  private final Outcomes outcomes;

  /** The message is what the user reads when the call was not part of a batch. */
  public CallFailedException(String message, Outcomes outcomes) {
    super(message);
    this.outcomes = outcomes;
  }

  /** For a call that may have been applied. */
  public static CallFailedException unconfirmed(String code, String reason) {
    return new CallFailedException(
        reason, new Outcomes.All(new Outcome.Unconfirmed(code, reason, Duration.ZERO)));
  }

  public Outcomes outcomes() {
    return outcomes;
  }
}
