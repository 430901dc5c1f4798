package io.backhaul.explain;

import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.Exchange;
import io.backhaul.sync.RowStatus;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that is known of one operation. It starts as a {@link RowSummary} does.
 *
 * @param exchange the last one that carried it, which is the one that decided its outcome
 * @param earlierExchanges the attempts and larger batches before that, oldest first
 * @param batch the other keys of the last exchange
 * @param sourceRow the model's row as it is now, with all its columns
 * @param notes why any of these is missing
 */
public record RowDetail(
    int position,
    Optional<String> primaryKey,
    Operation operation,
    RowStatus status,
    Optional<String> errorCode,
    Optional<String> errorOrigin,
    Optional<String> errorReason,
    Optional<Instant> failedAt,
    Optional<JsonObject> row,
    Optional<Sent> exchange,
    List<Sent> earlierExchanges,
    List<String> batch,
    Optional<JsonObject> sourceRow,
    Notes notes) {

  /** An {@link Exchange}, with the size of its batch. */
  public record Sent(
      String method,
      String url,
      Exchange.Message request,
      Optional<Integer> status,
      Optional<Exchange.Message> response,
      Optional<String> failure,
      Instant startedAt,
      double durationMs,
      int attempt,
      int rows) {

    static Sent of(Exchange it) {
      return new Sent(
          it.method(),
          it.url(),
          it.request(),
          it.status(),
          it.response(),
          it.failure(),
          it.startedAt(),
          it.micros() / 1_000.0,
          it.attempt(),
          it.size());
    }
  }

  public record Notes(
      Optional<String> row, Optional<String> exchange, Optional<String> sourceRow) {}
}
