package io.backhaul.plugins.http;

import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Response;
import java.time.Duration;

/** Reads what a service said. */
final class Answers {
  private Answers() {}

  /** For an answer that was a success but does not show that a row was applied. */
  static Outcome unconfirmed(Response answer, String reason) {
    return new Outcome.Unconfirmed(Integer.toString(answer.status()), reason, Duration.ZERO);
  }
}
