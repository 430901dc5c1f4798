package io.backhaul.plugins.crm;

import io.backhaul.spi.destination.Outcome;

/** A row has a value that its field cannot take. The message is the reason that the user reads. */
final class UnfitValueException extends RuntimeException {
  UnfitValueException(String reason) {
    // Every row of a model may be unfit, and nobody reads the trace.
    super(reason, null, false, false);
  }

  Outcome outcome() {
    return new Outcome.Unfit(String.valueOf(getMessage()));
  }
}
