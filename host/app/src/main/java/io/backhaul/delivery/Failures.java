package io.backhaul.delivery;

import io.backhaul.delivery.Batch.Setback;
import io.backhaul.sync.Failure;
import io.backhaul.sync.Likeness;
import io.backhaul.sync.Origin;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.RowStatus;
import java.util.List;
import java.util.Optional;

/** Words and reports each way in which rows can fail, with no secret in what it reports. */
final class Failures {
  /** The code of a row that Backhaul stopped retrying. */
  private static final String GAVE_UP = "410";

  private static final int MAX_CODE = 100;

  private final Delivery.Job job;

  Failures(Delivery.Job job) {
    this.job = job;
  }

  void unfit(OwedRow row, boolean landed, String reason) {
    reject(List.of(row), landed, true, Optional.empty(), Origin.PRE_DELIVERY, reason);
  }

  void rejected(List<OwedRow> rows, boolean landed, boolean judged, String code, String reason) {
    reject(rows, landed, judged, Optional.of(code), Origin.DESTINATION, reason);
  }

  void abandoned(Batch batch, Setback last) {
    String reason =
        "Gave up after %s. The last answer: %s"
            .formatted(
                batch.attempts == 1 ? "1 attempt" : batch.attempts + " attempts", last.describe());
    reject(batch.rows, batch.mayHaveLanded(), false, Optional.of(GAVE_UP), Origin.ABORT, reason);
  }

  /** The run stopped between attempts, or during one. */
  void unsent(Batch batch) {
    String reason =
        "The run stopped before this row was confirmed."
            + batch.setback.map(last -> " The last answer: " + last.describe()).orElse("");
    putAside(batch.rows, RowStatus.UNSENT, batch.mayHaveLanded(), reason);
  }

  void skipped(List<OwedRow> rows, String reason) {
    putAside(rows, RowStatus.SKIPPED, false, reason);
  }

  private void putAside(List<OwedRow> rows, RowStatus status, boolean landed, String reason) {
    job.outcomes()
        .failed(
            new Failure(
                rows(rows),
                status,
                landed,
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.of(job.client().redactor().reason(reason)),
                Optional.empty(),
                job.clock().instant()));
  }

  private void reject(
      List<OwedRow> rows,
      boolean landed,
      boolean judged,
      Optional<String> code,
      Origin origin,
      String reason) {
    Redactor redactor = job.client().redactor();
    String text = redactor.reason(reason);
    job.outcomes()
        .failed(
            new Failure(
                rows(rows),
                RowStatus.REJECTED,
                landed,
                judged,
                code.map(redactor::reason)
                    .map(it -> it.substring(0, Math.min(it.length(), MAX_CODE))),
                Optional.of(origin),
                Optional.of(text),
                Optional.of(Likeness.of(text, rows)),
                job.clock().instant()));
  }

  private static List<Failure.Row> rows(List<OwedRow> rows) {
    return rows.stream().map(Failure.Row::of).toList();
  }
}
