package io.backhaul.run;

import io.backhaul.json.Records;
import io.backhaul.spi.SyncException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** A run's lines in the log. They leave out a foreseen error, which may quote a row. */
public final class RunLines {
  private static final Logger LOG = LoggerFactory.getLogger(RunLines.class);
  private static final String RUN_ID = "run_id";
  private static final String CONNECTION = "connection";

  private RunLines() {}

  /** Until {@link #leave}, every line of this thread and of those that it starts names the run. */
  static void started(Run run) {
    name(run);
    LOG.info(
        "Run {} of {} {}: trigger={} by={} scope={}",
        run.id(),
        run.connection(),
        run.status() == Status.INTERRUPTED ? "resumed" : "started",
        run.trigger(),
        run.triggeredBy(),
        Records.word(run.scope()));
  }

  static void paused(Run run) {
    LOG.info("Run {} of {} is interrupted, and will resume", run.id(), run.connection());
  }

  static void ended(Run run) {
    Counts rows = run.counts();
    LOG.info(
        "Run {} of {} ended: status={} passed={} millis={} queried={} succeeded={} rejected={} invalid={} skipped={} unsent={} held={}",
        run.id(),
        run.connection(),
        Records.word(run.status()),
        run.passed(),
        Duration.between(run.startedAt().orElseThrow(), run.finishedAt().orElseThrow()).toMillis(),
        rows.queried(),
        rows.succeeded(),
        rows.rejected(),
        rows.invalid(),
        rows.skipped(),
        rows.unsent(),
        run.held());
  }

  /** For a line about a run that another thread executed. */
  public static void about(Run run, Runnable line) {
    name(run);
    try {
      line.run();
    } finally {
      leave();
    }
  }

  /** What to tell the user. Only a failure that nobody foresaw gets a trace, in the log. */
  static String describe(Throwable failure) {
    if (failure instanceof SyncException) {
      return String.valueOf(failure.getMessage());
    }
    LOG.error("A run failed unexpectedly", failure);
    return "Backhaul or a plugin failed unexpectedly, and the log has the details: " + failure;
  }

  static void leave() {
    MDC.remove(RUN_ID);
    MDC.remove(CONNECTION);
  }

  private static void name(Run run) {
    MDC.put(RUN_ID, run.id());
    MDC.put(CONNECTION, run.connection());
  }
}
