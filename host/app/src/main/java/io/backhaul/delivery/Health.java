package io.backhaul.delivery;

import io.backhaul.delivery.Batch.Setback;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * Tells a broken destination from bad rows, by how long a streak of failures is. Any delivered row
 * ends the streak. Rows that failed in an earlier run never end a wave early by being rejected or
 * by crashing the service: they come in the same order each time, and would starve those behind.
 */
final class Health {
  /** So many different batches failing in a row is not the fault of their rows. */
  private static final int FAILING_BATCHES = 64;

  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  /** The requests that splitting one batch may take while nothing is getting through. */
  private static final int SPLIT_REQUESTS = 64;

  /** Once rows have got through, refused batches are split until this many requests bring none. */
  private static final int REFUSALS = 2_048;

  /** What the destination does wrong, and the last answer that showed it. */
  record Breakage(String what, String answer) {}

  private final int batchRows;
  private long delivered;
  private long answered;
  private long rejectedAgain;
  private long abandoned;
  private long abandonedAgain;
  private long streak;
  private long failingSince;
  private int failingBatches;
  private long failingBytes;
  private int abandonedBatches;
  private int splitRequests;
  private long rejectedRows;
  private String lastError = "";
  private Optional<Breakage> broken = Optional.empty();

  Health(int batchRows) {
    this.batchRows = batchRows;
  }

  synchronized void delivered(int rows) {
    delivered += rows;
    splitRequests = 0;
    rejectedRows = 0;
    alive();
  }

  synchronized void rejected(Batch batch, String error) {
    int rows = batch.rows.size();
    answered += rows;
    lastError = error;
    alive();
    if (!batch.troubled()) {
      rejectedRows += rows;
      judgeRejections(rejectedRows);
    } else if (!batch.knownBad()) {
      rejectedAgain += rows;
    }
  }

  /** An attempt failed. Returns whether any row had an answer since the batch's previous one. */
  synchronized boolean faltered(Batch batch, Setback setback) {
    lastError = setback.describe();
    if (provesNothing(batch, setback)) {
      return false;
    }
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
      trip("has failed every request for a minute");
    }
    return newStreak;
  }

  /** The attempts are used up. */
  synchronized void abandoned(Batch batch, Setback setback) {
    lastError = setback.describe();
    if (batch.troubled()) {
      abandonedAgain += batch.rows.size();
    } else {
      abandoned += batch.rows.size();
    }
    if (provesNothing(batch, setback)) {
      return;
    }
    abandonedBatches++;
    if (setback.kind() == Setback.Kind.UNREACHABLE) {
      trip("cannot be reached");
    } else if (setback.kind() == Setback.Kind.BUSY
        ? failingBatches >= 2
        : saturated() || abandonedBatches >= FAILING_BATCHES) {
      trip("fails every request");
    }
  }

  /** Whether new batches should wait until those that are failing have had their attempts. */
  synchronized boolean saturated() {
    return failingBatches >= FAILING_BATCHES || failingBytes >= Schedule.MOST_BYTES;
  }

  /** Takes two requests from the batch's allowance, if it has any left. */
  synchronized boolean maySplit(Batch batch) {
    batch.family.splitRequests += 2;
    splitRequests += 2;
    return batch.family.splitRequests <= SPLIT_REQUESTS
        || (delivered > 0 && splitRequests <= (batch.refused() ? REFUSALS : SPLIT_REQUESTS));
  }

  /** What is wrong with the destination, once that is clear. */
  synchronized Optional<Breakage> broken() {
    return broken;
  }

  /** Each row has had its turn. If none was delivered, those that failed before count too. */
  synchronized void finished() {
    if (delivered == 0) {
      judgeRejections(rejectedRows + rejectedAgain);
      if (answered == 0 && (abandoned >= 10 || abandonedAgain >= FAILING_BATCHES)) {
        trip("fails every request");
      }
    }
  }

  private static boolean provesNothing(Batch batch, Setback setback) {
    return batch.troubled() && setback.crashed();
  }

  private void judgeRejections(long rows) {
    if (rows >= Math.max(delivered == 0 ? 1_000 : 10_000, 20L * batchRows)) {
      trip(String.format(Locale.ROOT, "rejected %,d rows in a row", rows));
    }
  }

  private void alive() {
    abandonedBatches = 0;
    if (failingBatches > 0) {
      streak++;
      failingBatches = 0;
      failingBytes = 0;
    }
  }

  private void trip(String what) {
    broken = broken.or(() -> Optional.of(new Breakage(what, lastError)));
  }
}
