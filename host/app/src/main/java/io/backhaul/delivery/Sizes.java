package io.backhaul.delivery;

import io.backhaul.spi.destination.LargeBatches;
import io.backhaul.spi.destination.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How many rows a target takes at a time. */
record Sizes(int rows, int bytes, Optional<LargeBatches> large) {
  /** One more than a lost answer takes. After that, what goes wrong may be the job itself. */
  private static final int LARGE_ATTEMPTS = 2;

  static Sizes of(Target target) {
    return new Sizes(target.batchRows(), target.batchBytes(), target.largeBatches());
  }

  int mostRows() {
    return large.map(LargeBatches::mostRows).orElse(rows);
  }

  /** A plugin holds all of a large batch, parsed, for as long as its job takes. */
  long bytesInFlight() {
    return large.isPresent() ? Schedule.MOST_BYTES / 2 : Schedule.MOST_BYTES;
  }

  boolean mayBeLarge(Batch batch) {
    return large.filter(it -> batch.rows.size() > it.above()).isPresent()
        && !batch.onceRefused
        && batch.attempts < LARGE_ATTEMPTS;
  }

  /** Into ordinary batches, each of which is judged and split as if it had been read so. */
  List<Batch> cut(Batch batch) {
    List<Batch> parts = new ArrayList<>();
    for (int from = 0; from < batch.rows.size(); from += rows) {
      int to = Math.min(batch.rows.size(), from + rows);
      parts.add(batch.part(List.copyOf(batch.rows.subList(from, to)), new Batch.Family()));
    }
    return parts;
  }
}
