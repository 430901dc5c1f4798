package io.backhaul.run;

import io.backhaul.definition.Pipeline;
import io.backhaul.delivery.DestinationClient;
import io.backhaul.delivery.DestinationException;
import io.backhaul.spi.SyncException;
import io.backhaul.threads.Stop;
import io.backhaul.threads.Ticker;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.RecordedRun;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Watches over a run while it sends, and then ends it. It holds the connection's lease. */
final class Execution {
  /** How often outcomes are journaled, which is the most work that a crash can repeat. */
  private static final Duration TICK = Duration.ofMillis(200);

  private final Engine engine;
  private final Pipeline pipeline;
  private final Claim claim;
  private final DestinationClient client;
  private final Stop stop;
  private final Sessions sessions;

  /** Closing a run goes on after a cancel or a failure, so it has a signal of its own. */
  private final Stop closingStop = new Stop();

  private final Sessions closing;
  private final Report report;
  private final Sending sending;

  Execution(
      Engine engine,
      Pipeline pipeline,
      Claim claim,
      Fence fence,
      DestinationClient client,
      Stop stop) {
    this.engine = engine;
    this.pipeline = pipeline;
    this.claim = claim;
    this.client = client;
    this.stop = stop;
    fence.serve(claim.run.id());
    sessions = new Sessions(fence, stop);
    closing = new Sessions(fence, closingStop);
    Journal journal = new Journal(engine.store(), claim.run.id());
    report = new Report(claim, journal, pipeline.connection(), engine.clock());
    sending = new Sending(engine, pipeline, claim, stop, sessions, closing, journal, report);
    client.redactor().add(pipeline.connection().secrets()).add(pipeline.source().secrets());
  }

  /**
   * Leaves the run ended, or interrupted if it was paused.
   *
   * @param ended is called as soon as the store says so, before retention is applied
   */
  void run(Runnable ended) {
    if (claim.cancelRequested) {
      stop.request(new Stop.Canceled());
    }
    try (sessions;
        closing) {
      Optional<Ending> ending;
      try (Ticker watch =
          new Ticker("watch-" + claim.run.id(), stop::fail).every(TICK, this::tick)) {
        sending.run(client);
        ending = wrapUp();
      }
      if (ending.isEmpty()) {
        report.pause();
        return;
      }
      report.finish(
          ending.get().status(), ending.get().error(), ending.get().at(), ending.get().folded());
      ended.run();
      new Housekeeping(engine).prune(pipeline);
      if (ending.get().folded() && !stop.paused()) {
        closing.tell(this::tidy);
      }
    }
  }

  private void tidy(Ledger ledger) {
    if (!stop.requested()) {
      sending.recorded().ifPresent(ledger::index);
    }
    ledger.prune(pipeline.connection().retention(), report.now());
  }

  private void tick() {
    if (stop.requested()) {
      // Again at each tick, since a cancel that arrives between two statements has no effect.
      sessions.cancel();
    }
    if (stop.paused()) {
      closingStop.request(new Stop.Paused());
      closing.cancel();
    }
    sending.flush();
    if (report.save()) {
      stop.request(new Stop.Canceled());
    }
    sessions.closeStale();
    sessions.fence.check();
  }

  /**
   * How a run ends.
   *
   * @param folded whether the warehouse has all its outcomes
   */
  private record Ending(Status status, Optional<String> error, Instant at, boolean folded) {}

  /** Empty if the run is paused. */
  private Optional<Ending> wrapUp() {
    Optional<Stop.Reason> reason = stop.reason();
    sending.flush();
    if (stop.paused()) {
      return Optional.empty();
    }
    Optional<Throwable> failure =
        reason.filter(Stop.Failed.class::isInstance).map(it -> ((Stop.Failed) it).cause());
    boolean faulted = failure.filter(it -> !(it instanceof SyncException)).isPresent();
    report.enter(Phase.Name.WRAPPING_UP);
    if (reason.isEmpty()) {
      closing.adopt(sessions);
    }
    boolean folded = false;
    try {
      folded = closing.ask(ledger -> close(ledger, faulted));
    } catch (SyncException e) {
      if (stop.paused()) {
        return Optional.empty();
      }
      failure = failure.or(() -> Optional.of(e));
    }
    if (reason.filter(Stop.Canceled.class::isInstance).isPresent()) {
      return Optional.of(new Ending(Status.CANCELED, Optional.empty(), report.now(), folded));
    }
    Optional<String> error = failure.map(this::describe).map(client.redactor()::reason);
    Status status = failure.isPresent() ? Status.FAILED : report.result();
    return Optional.of(new Ending(status, error, report.now(), folded));
  }

  private String describe(Throwable failure) {
    return failure instanceof DestinationException stopped
            && !pipeline.connection().retention().failures()
        ? stopped.summary() + " Its answer is not kept, because failures.retain is off."
        : RunLines.describe(failure);
  }

  private boolean close(Ledger ledger, boolean faulted) {
    Optional<RecordedRun> recorded = ledger.find(claim.run.id());
    if (recorded.isEmpty()) {
      return false;
    }
    RecordedRun run = recorded.get();
    report.found(run.diff());
    if (!sessions.fence.raised()) {
      // It was stopped before it could resume, so it still has an earlier process's work to close.
      Takeover.of(ledger, engine.store(), run.id(), closingStop, report.now());
    }
    if (!run.closed()) {
      sending.close(ledger, run, faulted);
    }
    return true;
  }
}
