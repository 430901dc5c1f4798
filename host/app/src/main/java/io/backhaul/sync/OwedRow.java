package io.backhaul.sync;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Operation;

/** A row on its way to the destination. */
@SuppressWarnings("ArrayRecordComponent") // Changes are compared by identity, as arrays are.
public record OwedRow(
    int position, String key, Operation operation, boolean mayExist, Trouble trouble, byte[] json)
    implements Change {

  /** The most JSON that a row may take. */
  public static final int MAX_BYTES = 16 << 20;

  /** How these values fared in earlier runs. Troubled rows go last, so they starve no others. */
  public enum Trouble {
    NONE,
    FAILED,
    /** The destination rejected this very row. */
    REJECTED
  }

  /** The same row, after an attempt that may have been applied. */
  public OwedRow perhapsSent() {
    return new OwedRow(position, key, operation, true, trouble, json);
  }

  /** Roughly the heap that it takes. */
  public int weight() {
    return json.length + key.length() + 96;
  }
}
