package io.backhaul.warehouse;

import io.backhaul.spi.SyncException;

/** A connection does not fit its model, or the state that earlier runs left. */
final class BindingException extends SyncException {
  BindingException(String connection, String predicate) {
    super("Connection '" + connection + "' " + predicate);
  }

  static BindingException needsReset(String connection, String predicate) {
    return new BindingException(
        connection,
        "%s 'backhaul reset %s' forgets the state, and the next run sends every row."
            .formatted(predicate, connection));
  }
}
