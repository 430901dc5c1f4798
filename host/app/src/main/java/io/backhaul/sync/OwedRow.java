package io.backhaul.sync;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Lineage;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import java.util.Optional;

/** A row on its way to the destination. */
@SuppressWarnings("ArrayRecordComponent") // Changes are compared by identity, as arrays are.
public record OwedRow(
    int position,
    String key,
    Operation operation,
    boolean mayExist,
    Trouble trouble,
    byte[] json,
    Optional<Trail> trail)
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
    return new OwedRow(position, key, operation, true, trouble, json, trail);
  }

  @Override
  public Lineage lineage() {
    return trail.map(it -> it.lineage(mayExist)).orElse(Lineage.NONE);
  }

  /** What the warehouse has yet to learn from this outcome, if anything. */
  public Optional<Receipt> receipt(Outcome.Tracked outcome) {
    return trail.flatMap(it -> it.receipt(this, outcome, operation == Operation.DELETE));
  }

  /** Roughly the heap that it takes. */
  public int weight() {
    return json.length + key.length() + (trail.isPresent() ? 300 : 96);
  }
}
