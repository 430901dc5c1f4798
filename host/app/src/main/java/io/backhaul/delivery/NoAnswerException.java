package io.backhaul.delivery;

import io.backhaul.spi.SyncException;
import java.time.Duration;

/** A request got no whole answer. */
final class NoAnswerException extends SyncException {
  /** False if no connection was made, which proves that the request was not applied. */
  final boolean connected;

  /** How long the token service asked to be left alone, if that is what kept the request back. */
  final Duration asked;

  NoAnswerException(String message, boolean connected, Throwable cause) {
    super(message, cause);
    this.connected = connected;
    asked = Duration.ZERO;
  }

  /** The request was not sent, for want of credentials. */
  NoAnswerException(String message, Duration asked) {
    super(message);
    connected = false;
    this.asked = asked;
  }
}
