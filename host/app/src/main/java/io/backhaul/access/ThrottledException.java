package io.backhaul.access;

import io.backhaul.spi.SyncException;

/** Too many attempts have failed of late. */
public final class ThrottledException extends SyncException {
  private final long seconds;

  ThrottledException(long seconds) {
    super("Too many attempts to sign in have failed. Try again in %d s.".formatted(seconds));
    this.seconds = seconds;
  }

  public long seconds() {
    return seconds;
  }
}
