package io.backhaul.spi;

import org.jspecify.annotations.Nullable;

/**
 * Work cannot continue. Users read the message and see no stack trace, so it says what failed,
 * where, and what to do, and it holds no secret.
 */
public class SyncException extends RuntimeException {
  public SyncException(String message) {
    super(message);
  }

  public SyncException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
