package io.backhaul.plugins.http;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.RunContext;
import java.util.List;
import java.util.Optional;

/** How an endpoint writes rows as the body of a request. */
interface Body {
  /**
   * One row, as the whole body or as an element of a batch's array.
   *
   * @throws UnfitRowException if it cannot be written
   */
  byte[] item(Change change, Values values, RunContext run);

  /** The body of a batch, given the array of its items. */
  byte[] envelope(Values batch);

  /** The largest body of several rows that the service takes. */
  default int maxBytes() {
    return Integer.MAX_VALUE;
  }

  /** Empty if there is no body. */
  Optional<String> contentType();

  List<Placeholder> placeholders();
}
