package io.backhaul.run;

import io.backhaul.spi.SyncException;

/** A request about runs cannot be met, and nothing was changed. */
public final class RefusedException extends SyncException {
  public enum Why {
    UNKNOWN,
    /** Not in the state that things are in. */
    CONFLICT,
    /** Retention has removed it. */
    GONE
  }

  private final Why why;

  public RefusedException(Why why, String message) {
    super(message);
    this.why = why;
  }

  public Why why() {
    return why;
  }
}
