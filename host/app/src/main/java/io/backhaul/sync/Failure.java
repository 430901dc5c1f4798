package io.backhaul.sync;

import io.backhaul.spi.destination.Operation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Rows that did not succeed, for one reason.
 *
 * @param status rejected, skipped by the target, or unsent when the run stopped between attempts
 * @param landed whether an attempt may have been applied
 * @param judged whether the answer was about these very rows, rather than about their batch or the
 *     destination's health. Only a judged row waits for a change when {@code retry_failed} is off
 * @param cause what the reason shares with like ones
 */
public record Failure(
    List<Row> rows,
    RowStatus status,
    boolean landed,
    boolean judged,
    Optional<String> code,
    Optional<Origin> origin,
    Optional<String> reason,
    Optional<String> cause,
    Instant at) {

  public record Row(int position, String key, Operation operation) {
    public static Row of(OwedRow row) {
      return new Row(row.position(), row.key(), row.operation());
    }
  }

  public Failure with(boolean text, boolean mayHaveLanded) {
    return new Failure(
        rows,
        status,
        mayHaveLanded,
        judged,
        code,
        origin,
        reason.filter(it -> text),
        cause.filter(it -> text),
        at);
  }
}
