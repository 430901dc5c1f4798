package io.backhaul.delivery;

import io.backhaul.delivery.Batch.Setback;
import io.backhaul.sync.OwedRow;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * Tells a broken destination from bad rows, by how long a streak of failures is. Any delivered row
 * ends the streak. Rows that were rejected in an earlier run prove nothing, and do not count.
 */
final class Health {
  /** So many different batches failing in a row is not the fault of their rows. */
  private static final int FAILING_BATCHES = 64;

  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  /** The requests that splitting one batch may take while nothing is getting through. */
  private static final int SPLIT_REQUESTS = 64;

  /** While rows are getting through, splitting goes on for this many refusals in a row. */
  private static final int REFUSALS = 2_048;

  /** What the destination does wrong, and the last answer that showed it. */
  record Breakage(String what, String answer) {}

  private final int batchRows;
  private long delivered;
  private long answered;
  private long abandoned;
  private long streak;
  private long failingSince;
  private int failingBatches;
  private long failingBytes;
  private int refusals;
  private long rejectedRows;
  private Optional<String> lastAbandoned = Optional.empty();
  private Optional<Breakage> broken = Optional.empty();

  Health(int batchRows) {
    this.batchRows = batchRows;
  }

  synchronized void delivered(int rows) {
    delivered += rows;
    refusals = 0;
    rejectedRows = 0;
    alive();
  }

  synchronized void refused() {
    refusals++;
  }

  synchronized void rejected(Batch batch, String error) {
    int rows = batch.rows.size();
    answered += rows;
    alive();
    rejectedRows += batch.knownBad() ? 0 : rows;
    if (rejectedRows >= Math.max(delivered == 0 ? 1_000 : 10_000, 20L * batchRows)) {
      trip(String.format(Locale.ROOT, "rejected %,d rows in a row", rejectedRows), error);
    }
  }

  /** An attempt failed. Returns whether any row had an answer since the batch's previous one. */
  synchronized boolean faltered(Batch batch, Setback setback) {
    boolean newStreak = batch.family.streak != streak;
    if (newStreak) {
      batch.family.streak = streak;
      failingSince = failingBatches == 0 ? System.nanoTime() : failingSince;
      failingBatches++;
      failingBytes += batch.weight;
    }
    // Requests that time out are too slow to use up their attempts.
    if (setback.kind() == Setback.Kind.FAULT
        && failingBatches >= 8
        && System.nanoTime() - failingSince > LONGEST_SILENCE.toNanos()) {
      trip("has failed every request for a minute", setback.describe());
    }
    return newStreak;
  }

  /** The attempts are used up. */
  synchronized void abandoned(Batch batch, Setback setback) {
    if (batch.rows.get(0).trouble() == OwedRow.Trouble.NONE) {
      abandoned += batch.rows.size();
    }
    lastAbandoned = Optional.of(setback.describe());
    if (setback.kind() == Setback.Kind.UNREACHABLE) {
      trip("cannot be reached", setback.describe());
    } else if (setback.kind() == Setback.Kind.BUSY ? failingBatches >= 2 : saturated()) {
      trip("fails every request", setback.describe());
    }
  }

  /** Whether new batches should wait until those that are failing have had their attempts. */
  synchronized boolean saturated() {
    return failingBatches >= FAILING_BATCHES || failingBytes >= Schedule.MOST_BYTES;
  }

  /** Takes two requests from the batch's allowance, if it has any left. */
  synchronized boolean maySplit(Batch batch) {
    batch.family.splitRequests += 2;
    return batch.family.splitRequests <= SPLIT_REQUESTS
        || (batch.refused() && delivered > 0 && refusals < REFUSALS);
  }

  /** What is wrong with the destination, once that is clear. */
  synchronized Optional<Breakage> broken() {
    return broken;
  }

  /** There were too few rows to make a long streak, but not one got an answer. */
  synchronized void finished() {
    if (delivered + answered == 0 && abandoned >= 10) {
      trip("fails every request", lastAbandoned.orElseThrow());
    }
  }

  private void alive() {
    if (failingBatches > 0) {
      streak++;
      failingBatches = 0;
      failingBytes = 0;
    }
  }

  private void trip(String what, String error) {
    broken = broken.or(() -> Optional.of(new Breakage(what, error)));
  }
}
