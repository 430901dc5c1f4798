package io.backhaul.sync;

import io.backhaul.spi.destination.Operation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Rows that did not succeed, for one reason.
 *
 * @param status rejected, or unsent when the run stopped between attempts
 * @param landed whether an attempt may have been applied
 * @param judged whether the answer was about these very rows, rather than about their batch or the
 *     destination's health. Only a judged row waits for a change when {@code retry_failed} is off
 */
public record Failure(
    List<Row> rows,
    RowStatus status,
    boolean landed,
    boolean judged,
    Optional<String> code,
    Optional<Origin> origin,
    Optional<String> reason,
    Instant at) {

  public record Row(int position, String key, Operation operation) {
    public static Row of(OwedRow row) {
      return new Row(row.position(), row.key(), row.operation());
    }
  }

  public Failure with(Optional<String> otherReason, boolean mayHave) {
    return new Failure(rows, status, mayHave, judged, code, origin, otherReason, at);
  }
}
