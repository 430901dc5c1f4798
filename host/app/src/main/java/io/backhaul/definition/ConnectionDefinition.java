package io.backhaul.definition;

import io.backhaul.spi.Secret;
import io.backhaul.spi.source.Model;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A stored connection.
 *
 * @param digest the same in every home. It changes whenever the definition does, {@code enabled},
 *     the schedule, the webhook and the values of secrets aside
 * @param mapping empty when the model's columns go under their own names
 * @param secrets every secret value in it
 */
public record ConnectionDefinition(
    String id,
    boolean enabled,
    String digest,
    Model model,
    List<String> primaryKey,
    Mode mode,
    List<MappedField> mapping,
    List<Secret> secrets,
    boolean retryFailed,
    Tolerance maxRejected,
    DeleteGuard deleteGuard,
    Optional<Cursor> cursor,
    Retention retention) {

  /** How many failed rows still let an orchestrator's task pass: a count or a percentage. */
  public record Tolerance(BigDecimal amount, boolean percentage) {
    public boolean allows(long failed, long attempted) {
      BigDecimal most =
          percentage ? amount.multiply(BigDecimal.valueOf(attempted)).movePointLeft(2) : amount;
      return BigDecimal.valueOf(failed).compareTo(most) <= 0;
    }
  }

  /** Deletes wait if they pass either pair of thresholds. The second pair is for small models. */
  public record DeleteGuard(
      boolean enabled, int percent, int minRows, int smallPercent, int smallMinRows) {}

  public record Cursor(String column, Duration lookback, Duration reconcileEvery) {}

  /** The settings {@code sync_log}, {@code snapshots} and {@code failures}. */
  public record Retention(
      boolean log, int logDays, boolean snapshots, int keep, boolean failures, int failureDays) {}
}
