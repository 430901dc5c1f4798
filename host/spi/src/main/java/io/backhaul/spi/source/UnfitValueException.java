package io.backhaul.spi.source;

/** A value cannot be sent. Its row is rejected, and the run carries on. */
public final class UnfitValueException extends RuntimeException {
  /** The reason follows a column's name, as in "is nested too deeply". */
  public UnfitValueException(String reason) {
    // Every row of a model may be unfit, and nobody reads the trace.
    super(reason, null, false, false);
  }
}
