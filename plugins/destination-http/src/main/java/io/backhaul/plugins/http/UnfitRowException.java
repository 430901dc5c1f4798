package io.backhaul.plugins.http;

import io.backhaul.spi.destination.Outcome;

/** No request can carry a row. The message is the reason that the user reads. */
final class UnfitRowException extends RuntimeException {
  UnfitRowException(String reason) {
    // Every row of a model may be unfit, and nobody reads the trace.
    super(reason, null, false, false);
  }

  UnfitRowException(Placeholder placeholder, String problem) {
    this(placeholder + " in " + placeholder.setting() + " " + problem);
  }

  Outcome outcome() {
    return new Outcome.Unfit(String.valueOf(getMessage()));
  }
}
