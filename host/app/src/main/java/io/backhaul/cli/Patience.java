package io.backhaul.cli;

import io.backhaul.spi.SyncException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Supplier;

/** Repeats requests that are safe to repeat, for as long as a host may take to restart. */
final class Patience {
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final PrintWriter err;
  private volatile Duration most = Duration.ofMinutes(10);

  Patience(PrintWriter err) {
    this.err = err;
  }

  /** For when the process has been asked to stop. */
  void shorten() {
    most = Duration.ofSeconds(10);
  }

  <T> T repeat(Supplier<T> request) {
    long start = System.nanoTime();
    for (boolean first = true; ; first = false) {
      try {
        return request.get();
      } catch (RemoteException e) {
        if (!e.passing() || System.nanoTime() - start > most.toNanos()) {
          throw e;
        }
        if (first) {
          err.println(e.getMessage() + " Trying again.");
        }
      }
      try {
        Thread.sleep(PAUSE.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SyncException("Stopped waiting for the host.", e);
      }
    }
  }
}
