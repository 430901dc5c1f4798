package io.backhaul.access;

import io.backhaul.spi.SyncException;

/** A caller, or a change to users or tokens, is refused. Nothing was changed. */
public final class AccessException extends SyncException {
  public enum Why {
    /** The credentials are missing or wrong. */
    UNIDENTIFIED,
    DENIED,
    INVALID,
    UNKNOWN,
    /** The name is in use. */
    TAKEN
  }

  private final Why why;

  public AccessException(Why why, String message) {
    super(message);
    this.why = why;
  }

  public Why why() {
    return why;
  }
}
