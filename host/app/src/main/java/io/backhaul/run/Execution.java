package io.backhaul.run;

import io.backhaul.definition.Pipeline;
import io.backhaul.delivery.Capture;
import io.backhaul.delivery.Delivery;
import io.backhaul.delivery.DestinationClient;
import io.backhaul.delivery.DestinationException;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.Likeness;
import io.backhaul.sync.Origin;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Stop;
import io.backhaul.sync.Ticker;
import io.backhaul.warehouse.Diff;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.RecordedRun;
import io.backhaul.warehouse.RunLog;
import io.backhaul.warehouse.RunRows;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One run, or what is left of one: diff, deliver, fold. It holds the connection's lease. */
final class Execution {
  /** How often outcomes are journaled, which is the most work that a crash can repeat. */
  private static final Duration TICK = Duration.ofMillis(200);

  /** How often they are folded, which is the most that losing the home can repeat. */
  private static final Duration FOLD = Duration.ofMinutes(1);

  private final Engine engine;
  private final Pipeline pipeline;
  private final Claim claim;
  private final DestinationClient client;
  private final Stop stop;
  private final Sessions sessions;
  private final Journal journal;
  private final OutcomeBuffer outcomes;
  private final Report report;
  private final Exchanges exchanges;
  private final PluginContext context;
  private Optional<SyncException> broken = Optional.empty();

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
    sessions = new Sessions(fence, stop);
    journal = new Journal(engine.store(), claim.run.id());
    outcomes =
        new OutcomeBuffer(
            group -> journal.append(group, claim), pipeline.connection().retention().failures());
    report = new Report(claim, journal, pipeline.connection(), engine.clock());
    exchanges = new Exchanges(engine.store(), engine.clock(), claim.run.id());
    context = new PluginContext(claim.run.id(), claim.run.startedAt().orElseThrow());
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
    try (Sessions working = sessions;
        Sessions closing = new Sessions(sessions.fence, new Stop())) {
      Optional<Ending> ending;
      try (Ticker watch =
          new Ticker("watch-" + claim.run.id(), stop::fail).every(TICK, this::tick)) {
        try {
          deliver(working.ask(this::start));
        } catch (RuntimeException | LinkageError | AssertionError e) {
          stop.fail(e);
        }
        ending = wrapUp(closing);
      }
      if (ending.isEmpty()) {
        report.pause();
        return;
      }
      report.finish(
          ending.get().status(), ending.get().error(), ending.get().at(), ending.get().folded());
      ended.run();
      new Housekeeping(engine).prune(pipeline);
      if (ending.get().folded()) {
        closing.tell(ledger -> ledger.prune(pipeline.connection().retention(), report.now()));
      }
    }
  }

  private RecordedRun start(Ledger ledger) {
    Runner.requireEnabled(pipeline);
    Takeover.of(ledger, engine.store(), claim.run.id(), stop, report.now());
    context.memory().putAll(ledger.memory());
    Optional<RecordedRun> begun = ledger.find(claim.run.id());
    if (begun.isPresent()) {
      requireResumable(begun.get());
      outcomes.doubt();
      return begun.get();
    }
    report.enter(Phase.Name.QUERYING_SOURCE);
    Run run = claim.run;
    return ledger.diff(
        pipeline,
        new Ledger.Order(run.id(), run.scope(), run.approves(), context.startedAt()),
        report.now());
  }

  private void requireResumable(RecordedRun begun) {
    String owed = " Whatever it did not confirm stays owed to the next run.";
    if (begun.closed() && begun.settled() < begun.diff().toSend()) {
      throw new SyncException("This run was interrupted, and another has taken its place." + owed);
    }
    if (!begun.fits(pipeline)) {
      throw new SyncException(
          "This run was interrupted, and cannot resume because its connection or destination has been edited."
              + owed);
    }
  }

  private void deliver(RecordedRun run) {
    report.found(run.diff());
    report.enter(Phase.Name.SYNCING_TO_DESTINATION);
    if (run.diff().invalid() > 0) {
      sessions.use(session -> new RunLog(session, run).faults().forEach(this::count));
    }
    if (run.closed()) {
      return;
    }
    Delivery.Job job =
        new Delivery.Job(
            pipeline.target(),
            client,
            context,
            outcomes,
            new Capture(
                Optional.<Capture.Sink>of(exchanges)
                    .filter(it -> pipeline.connection().retention().failures()),
                client.redactor()),
            sessions.fence::check,
            stop,
            engine.clock(),
            engine.home().scratch());
    BitSet settled = journal.settled();
    try (Ticker books = new Ticker("books-" + run.id(), stop::fail)) {
      if (run.diff().loaded()) {
        books.once(() -> sessions.tell(ledger -> ledger.completeLoad(run)));
        books.once(() -> sessions.tell(ledger -> ledger.index(run)));
      }
      books.every(FOLD, () -> fold(run));
      for (Diff.Wave wave : run.diff().waves()) {
        if (wave.operation() == Operation.DELETE && run.diff().matched()) {
          // Which old records may go depends on which new ones were confirmed.
          if (broken.isPresent()) {
            break;
          }
          fold(run);
        }
        Optional<SyncException> problem =
            Delivery.send(job, wave.operation(), to -> read(run, wave, settled, to));
        broken = broken.or(() -> problem);
        stop.check();
      }
    }
    broken.ifPresent(stop::fail);
  }

  private void count(RunLog.Fault fault) {
    journal.errors.add(
        Optional.empty(),
        Origin.PRE_DELIVERY,
        fault.rows(),
        fault.reason().map(it -> Likeness.of(it, List.of())),
        fault.key());
  }

  private void read(
      RecordedRun run, Diff.Wave wave, BitSet settled, BiConsumer<OwedRow, Optional<String>> to) {
    sessions.use(
        session ->
            new RunRows(session, run)
                .toSend(
                    wave,
                    (row, unfit) -> {
                      if (!settled.get(row.position())) {
                        to.accept(row, unfit);
                      }
                    }));
  }

  private void fold(RecordedRun run) {
    outcomes.flush();
    sessions.tell(ledger -> ledger.fold(run, journal.soFar(), context.memory()));
  }

  private void tick() {
    if (stop.requested()) {
      // Again at each tick, since a cancel that arrives between two statements has no effect.
      sessions.cancel();
    }
    outcomes.flush();
    exchanges.flush();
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
  private Optional<Ending> wrapUp(Sessions closing) {
    Optional<Stop.Reason> reason = stop.reason();
    outcomes.flush();
    exchanges.flush();
    if (reason.filter(Stop.Paused.class::isInstance).isPresent()) {
      return Optional.empty();
    }
    Optional<Throwable> failure =
        reason.filter(Stop.Failed.class::isInstance).map(it -> ((Stop.Failed) it).cause());
    // After a fault of our own, not every attempt is sure to have been recorded.
    boolean doubtful =
        !outcomes.intact() || failure.filter(it -> !(it instanceof SyncException)).isPresent();
    report.enter(Phase.Name.WRAPPING_UP);
    if (reason.isEmpty()) {
      closing.adopt(sessions);
    }
    boolean folded = false;
    try {
      folded = closing.ask(ledger -> close(ledger, doubtful));
    } catch (SyncException e) {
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
        : Runner.describe(failure);
  }

  private boolean close(Ledger ledger, boolean doubtful) {
    Optional<RecordedRun> recorded = ledger.find(claim.run.id());
    if (recorded.isEmpty()) {
      return false;
    }
    RecordedRun run = recorded.get();
    report.found(run.diff());
    if (!sessions.fence.raised()) {
      // It was stopped before it could resume, so it still has an earlier process's work to close.
      Takeover.of(ledger, engine.store(), run.id(), new Stop(), report.now());
    }
    if (!run.closed()) {
      if (doubtful) {
        ledger.doubt(run);
      }
      ledger.close(run, journal.soFar(), context.memory(), broken.isPresent(), report.now());
    }
    return true;
  }
}
