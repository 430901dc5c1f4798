package io.backhaul.delivery;

import io.backhaul.spi.SyncException;

/** A destination has stopped a run. Its own words are apart, since they may quote a row. */
public final class DestinationException extends SyncException {
  private final String summary;

  DestinationException(String summary, String answer) {
    super(summary + " The last answer: " + answer);
    this.summary = summary;
  }

  /** The message without the destination's words. */
  public String summary() {
    return summary;
  }
}
