package io.backhaul.delivery;

import io.backhaul.spi.SyncException;

/** A request got no whole answer. */
final class NoAnswerException extends SyncException {
  /** False if no connection was made, which proves that the request was not applied. */
  final boolean connected;

  NoAnswerException(String message, boolean connected, Throwable cause) {
    super(message, cause);
    this.connected = connected;
  }
}
