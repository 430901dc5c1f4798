package io.backhaul.run;

import io.backhaul.definition.Pipeline;
import io.backhaul.delivery.Capture;
import io.backhaul.delivery.Delivery;
import io.backhaul.delivery.DestinationClient;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.source.Trait;
import io.backhaul.sync.Likeness;
import io.backhaul.sync.Origin;
import io.backhaul.sync.OwedRow;
import io.backhaul.threads.Stop;
import io.backhaul.threads.Ticker;
import io.backhaul.warehouse.Diff;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.RecordedRun;
import io.backhaul.warehouse.RunLog;
import io.backhaul.warehouse.RunRows;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Finds what a run owes, or what is left of that, and delivers it a wave at a time. */
final class Sending {
  /** How often outcomes are folded, which is the most that losing the home can repeat. */
  private static final Duration FOLD = Duration.ofMinutes(1);

  private static final Duration METERED_FOLD = Duration.ofMinutes(15);

  private final Engine engine;

  /** Its target is replaced by the opened one as the run starts. */
  private Pipeline pipeline;

  private final Claim claim;
  private final Stop stop;
  private final Sessions sessions;

  /** For work that a cancel would only make the closing of the run do again. */
  private final Sessions closing;

  private final Journal journal;
  private final Report report;
  private final OutcomeBuffer outcomes;
  private final Exchanges exchanges;
  private final PluginContext context;
  private Optional<SyncException> broken = Optional.empty();
  private Optional<RecordedRun> recorded = Optional.empty();

  Sending(
      Engine engine,
      Pipeline pipeline,
      Claim claim,
      Stop stop,
      Sessions sessions,
      Sessions closing,
      Journal journal,
      Report report) {
    this.engine = engine;
    this.pipeline = pipeline;
    this.claim = claim;
    this.stop = stop;
    this.sessions = sessions;
    this.closing = closing;
    this.journal = journal;
    this.report = report;
    outcomes =
        new OutcomeBuffer(
            group -> journal.append(group, claim), pipeline.connection().retention().failures());
    exchanges = new Exchanges(engine.store(), engine.clock(), claim.run.id());
    context = new PluginContext(claim.run.id(), claim.run.startedAt().orElseThrow(), outcomes);
  }

  /** Whatever ends it early is left in the stop signal. */
  void run(DestinationClient client) {
    try {
      RefusedException.ifPaused(pipeline);
      pipeline = client.open(pipeline, stop);
      deliver(sessions.ask(this::start), client);
    } catch (RuntimeException | LinkageError | AssertionError e) {
      stop.fail(e);
    }
  }

  /** Empty until its diff is in the warehouse. */
  Optional<RecordedRun> recorded() {
    return recorded;
  }

  /** From any thread, makes what has happened so far safe in the store. */
  void flush() {
    outcomes.flush();
    exchanges.flush();
  }

  /**
   * Folds for the last time.
   *
   * @param faulted after a fault of our own, not every attempt is sure to have been recorded
   */
  void close(Ledger ledger, RecordedRun run, boolean faulted) {
    if (faulted || !outcomes.intact()) {
      ledger.doubt(run);
    }
    ledger.close(run, journal.soFar(), broken.isPresent(), report.now());
  }

  private RecordedRun start(Ledger ledger) {
    Takeover.of(ledger, engine.store(), claim.run.id(), stop, report.now());
    context.restore(ledger.memory(), journal.remembered());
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

  private void deliver(RecordedRun run, DestinationClient client) {
    recorded = Optional.of(run);
    report.found(run.diff());
    report.enter(Phase.Name.SYNCING_TO_DESTINATION);
    if (run.diff().invalid() > 0) {
      sessions.use(session -> new RunLog(session, run).faults().forEach(this::count));
    }
    if (journal.leftRowsUnsent()) {
      broken =
          Optional.of(
              new SyncException(
                  "This run was interrupted after it had stopped sending some rows, which stay owed to the next run."));
    }
    if (run.closed()) {
      broken.ifPresent(stop::fail);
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
        books.once(() -> closing.tell(ledger -> ledger.completeLoad(run)));
      }
      books.every(pipeline.source().has(Trait.METERED) ? METERED_FOLD : FOLD, () -> fold(run));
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
    } catch (RuntimeException e) {
      stop.fail(e);
    }
    if (!stop.paused()) {
      Delivery.conclude(job);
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

  /** One at a time, so that each takes a session that sees what the last one wrote. */
  private synchronized void fold(RecordedRun run) {
    outcomes.flush();
    sessions.tell(ledger -> ledger.fold(run, journal.soFar()));
  }
}
