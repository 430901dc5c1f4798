package io.backhaul.explain;

import io.backhaul.json.Records.Inline;
import io.backhaul.warehouse.RowResult;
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
    @Inline RowResult result,
    Optional<Instant> failedAt,
    Optional<JsonObject> row) {

  static RowSummary of(RunLog.Entry entry, Map<Long, JsonObject> values) {
    return new RowSummary(
        entry.position(),
        entry.key(),
        entry.result(),
        entry.failedAt(),
        Optional.ofNullable(values.get(entry.version())));
  }
}
