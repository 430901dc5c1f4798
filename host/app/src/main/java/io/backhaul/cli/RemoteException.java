package io.backhaul.cli;

import io.backhaul.spi.SyncException;
import java.util.List;

/** A request to a remote host could not be made, was refused, or got no answer. */
final class RemoteException extends SyncException {
  static final int NO_ANSWER = 0;

  /** The HTTP status, or 400 for a request that could not be made. */
  final int status;

  RemoteException(int status, String message) {
    super(RunText.printable(message));
    this.status = status;
  }

  /** Whether the user asked for something that cannot be, rather than something that failed. */
  boolean badUsage() {
    return List.of(400, 401, 403, 404, 405, 413, 414, 422).contains(status);
  }

  /** Whether the host, or a proxy before it, may answer otherwise in a moment. */
  boolean passing() {
    return status == NO_ANSWER || status == 429 || status >= 500;
  }
}
