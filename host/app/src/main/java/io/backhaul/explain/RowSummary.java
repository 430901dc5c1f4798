package io.backhaul.explain;

import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.RunLog;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * One operation of a run, named as in an export.
 *
 * @param position its place in the run, which also names a row that has no key
 * @param row its values in that run. Empty after seven days, and in a list if they are large
 */
public record RowSummary(
    int position,
    Optional<String> primaryKey,
    Operation operation,
    RowStatus status,
    Optional<String> errorCode,
    Optional<String> errorOrigin,
    Optional<String> errorReason,
    Optional<Instant> failedAt,
    Optional<JsonObject> row) {

  static RowSummary of(RunLog.Entry entry, Map<Long, JsonObject> values) {
    return new RowSummary(
        entry.position(),
        entry.key(),
        entry.result().operation(),
        entry.result().status(),
        entry.result().errorCode(),
        entry.result().errorOrigin(),
        entry.result().errorReason(),
        entry.failedAt(),
        Optional.ofNullable(values.get(entry.version())));
  }
}
