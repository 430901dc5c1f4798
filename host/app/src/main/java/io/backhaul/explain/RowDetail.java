package io.backhaul.explain;

import io.backhaul.json.Records.Inline;
import io.backhaul.sync.Exchange;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that is known of one operation.
 *
 * @param exchange the last one that carried it, which is the one that decided its outcome
 * @param earlierExchanges the attempts and larger batches before that, oldest first
 * @param batch the other keys of the last exchange
 * @param sourceRow the model's row as it is now, with all its columns
 * @param notes why any of these is missing
 */
public record RowDetail(
    @Inline RowSummary summary,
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
