package io.backhaul.demo;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Holds up Ctrl-C and SIGTERM until it is closed. The JVM then exits by itself, with the signal's
 * code: halting it would leave the files that libraries delete on exit.
 */
final class Shutdown implements AutoCloseable {
  private static final int GRACE_SECONDS = 60;

  private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  Shutdown() {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  requested.complete(true);
                  closed.completeOnTimeout(false, GRACE_SECONDS, TimeUnit.SECONDS).join();
                },
                "signal"));
  }

  boolean requested() {
    return requested.isDone();
  }

  void await() {
    requested.join();
  }

  @Override
  public void close() {
    closed.complete(true);
  }
}
