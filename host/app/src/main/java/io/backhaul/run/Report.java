package io.backhaul.run;

import io.backhaul.definition.ConnectionDefinition.Tolerance;
import io.backhaul.warehouse.Diff;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Keeps the store's account of a run up to date. Thread-safe. */
final class Report {
  private final Claim claim;
  private final Journal journal;
  private final Tolerance tolerance;
  private final Clock clock;
  private Progress progress;
  private Status status = Status.QUEUED;
  private Optional<Diff> diff = Optional.empty();

  Report(Claim claim, Journal journal, Tolerance tolerance, Clock clock) {
    this.claim = claim;
    this.journal = journal;
    this.tolerance = tolerance;
    this.clock = clock;
    progress = claim.progress;
    if (claim.run.status() != Status.QUEUED) {
      status = Status.INTERRUPTED;
    }
  }

  /** Shows in the store at the next save. */
  synchronized void enter(Phase.Name phase) {
    progress = progress.enter(phase, now());
    if (phase != Phase.Name.WRAPPING_UP) {
      status = phase == Phase.Name.QUERYING_SOURCE ? Status.QUERYING : Status.PROCESSING;
    }
  }

  synchronized void found(Diff found) {
    diff = Optional.of(found);
  }

  /** Returns whether a user has asked to cancel the run. */
  synchronized boolean save() {
    return claim.save(status, latest());
  }

  synchronized void pause() {
    claim.release(latest());
  }

  /** How the run ends if nothing stopped it. */
  synchronized Status result() {
    Progress last = latest();
    if (last.held() > 0) {
      return Status.HELD;
    }
    boolean clean = last.counts().rejected() + last.counts().invalid() == 0;
    return clean ? Status.COMPLETED : Status.COMPLETED_WITH_ERRORS;
  }

  /** The journal is kept for the next run if the warehouse has not had all of it. */
  synchronized void finish(Status end, Optional<String> error, Instant at, boolean folded) {
    claim.finish(
        end,
        latest(),
        error,
        at,
        sql -> {
          if (folded) {
            journal.discard(sql);
          }
        });
  }

  Instant now() {
    return clock.instant();
  }

  private Progress latest() {
    if (diff.isEmpty()) {
      return progress;
    }
    Counts counts = Counts.of(diff.get(), journal.succeeded(), journal.rejected());
    boolean tolerated =
        tolerance.allows(
            counts.rejected() + counts.invalid(), counts.operations() + counts.invalid());
    return new Progress(
        counts, diff.get().held(), tolerated, progress.phases(), notes(diff.get(), claim.run.id()));
  }

  static List<String> notes(Diff diff, String runId) {
    List<String> notes = new ArrayList<>(diff.notes());
    if (diff.held() > 0) {
      notes.add(
          String.format(
              Locale.ROOT,
              "%s Deletes that wait for approval: %,d. 'backhaul export %s' lists them, and 'backhaul approve %s' sends them.",
              diff.holdReason().orElse("An earlier run held deletes."),
              diff.held(),
              runId,
              runId));
    }
    return notes;
  }
}
