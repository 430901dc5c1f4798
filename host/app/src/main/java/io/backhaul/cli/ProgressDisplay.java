package io.backhaul.cli;

import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.threads.Ticker;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;

/** Shows a run as it goes: a bar on a terminal, and otherwise a line now and then. */
final class ProgressDisplay implements AutoCloseable {
  private static final Duration REFRESH = Duration.ofMillis(250);
  private static final int REFRESHES_A_LINE = 20;
  private static final int WIDTH = 30;
  private static final String ERASE_LINE = "\r\u001b[K";

  private final PrintWriter out;
  private final boolean terminal;
  private final Ticker ticker;
  private Status shown = Status.QUEUED;
  private int refreshes;

  ProgressDisplay(Supplier<Run> run, PrintWriter out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
    // A store that cannot be read fails the run itself, which says so.
    ticker = new Ticker("progress", Objects::requireNonNull).every(REFRESH, () -> show(run.get()));
  }

  @Override
  public void close() {
    ticker.close();
    if (terminal) {
      out.print(ERASE_LINE);
      out.flush();
    }
  }

  private void show(Run run) {
    if (run.status().ended()) {
      return;
    }
    if (terminal) {
      out.print(ERASE_LINE + describe(run));
      out.flush();
    } else if (run.status() != shown || ++refreshes % REFRESHES_A_LINE == 0) {
      out.println(describe(run));
    }
    shown = run.status();
  }

  private String describe(Run run) {
    if (run.status() != Status.PROCESSING) {
      return run.status() == Status.QUERYING
          ? "Reading the model and finding what changed"
          : "Waiting for the warehouse, or for an earlier run of this connection";
    }
    Counts counts = run.counts();
    long done = counts.succeeded() + counts.rejected();
    long total = done + counts.unsent() - run.held();
    int filled = (int) (WIDTH * done / Math.max(1, total));
    return "%s%s of %s rows sent, %s rejected"
        .formatted(
            terminal ? "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " : "",
            RunText.number(done),
            RunText.number(total),
            RunText.number(counts.rejected()));
  }
}
