package io.backhaul.run;

import static io.backhaul.sql.store.Tables.RUN;

import io.backhaul.definition.ConnectionDefinition;
import io.backhaul.json.Records;
import io.backhaul.spi.destination.Operation;
import io.backhaul.warehouse.Diff;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jooq.DSLContext;

/** Keeps the store's account of a run up to date. Thread-safe. */
final class Report {
  private final Claim claim;
  private final Journal journal;
  private final ConnectionDefinition connection;
  private final Clock clock;
  private Progress progress;
  private Status status;
  private Optional<Diff> diff = Optional.empty();
  private Optional<ErrorGroup.All> savedErrors = Optional.empty();

  /** When this process began to send, and how many rows were settled by then. */
  private long sendingSince;

  private long settledBefore;

  Report(Claim claim, Journal journal, ConnectionDefinition connection, Clock clock) {
    this.claim = claim;
    this.journal = journal;
    this.connection = connection;
    this.clock = clock;
    progress = claim.progress;
    status = claim.run.status();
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
    sendingSince = System.nanoTime();
    settledBefore = journal.answered();
  }

  /** Returns whether a user has asked to cancel the run. */
  synchronized boolean save() {
    ErrorGroup.All errors = errors();
    boolean canceled = claim.save(status, latest(), sql -> write(sql, errors));
    savedErrors = Optional.of(errors);
    return canceled;
  }

  synchronized void pause() {
    save();
    claim.release(latest());
  }

  /** How the run ends if nothing stopped it. */
  synchronized Status result() {
    Progress last = latest();
    if (last.held() > 0) {
      return Status.HELD;
    }
    boolean clean = last.counts().failed() == 0;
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
          write(sql, errors());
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
    Counts counts = journal.counts(diff.get());
    boolean tolerated = connection.maxRejected().allows(counts.failed(), counts.logged());
    return new Progress(
        counts,
        diff.get().held(),
        tolerated,
        progress.phases(),
        notes(diff.get()),
        secondsLeft(diff.get()));
  }

  private void write(DSLContext sql, ErrorGroup.All errors) {
    if (!savedErrors.equals(Optional.of(errors))) {
      sql.update(RUN)
          .set(RUN.ERRORS, Records.write(errors))
          .set(RUN.HAS_DETAILS, true)
          .where(RUN.ID.eq(claim.run.id()))
          .execute();
    }
  }

  private ErrorGroup.All errors() {
    return new ErrorGroup.All(connection.retention().failures(), journal.errors.groups());
  }

  private Optional<Long> secondsLeft(Diff found) {
    long settled = journal.answered();
    double seconds = (System.nanoTime() - sendingSince) / 1e9;
    return settled == settledBefore
        ? Optional.empty()
        : Optional.of(
            (long) Math.ceil(seconds * (found.toSend() - settled) / (settled - settledBefore)));
  }

  private List<String> notes(Diff diff) {
    List<String> notes = new ArrayList<>(diff.notes());
    if (diff.held() > 0) {
      notes.add(
          String.format(
              Locale.ROOT,
              "%s Deletes that it held for approval: %,d.",
              diff.holdReason().orElse("An earlier run held deletes."),
              diff.held()));
    }
    claim.run.approves().ifPresent(held -> notes.add(approval(diff, held)));
    return notes;
  }

  /** The held run has counted these as removed, so here they count as resent. */
  private static String approval(Diff diff, String held) {
    int deletes =
        diff.waves().stream()
            .filter(wave -> wave.operation() == Operation.DELETE)
            .mapToInt(Diff.Wave::count)
            .sum();
    return deletes == 0
        ? "None of the deletes that run %s held was still waiting.".formatted(held)
        : String.format(
            Locale.ROOT,
            "This run releases the deletes that run %s held. Deletes to send: %,d.",
            held,
            deletes);
  }
}
