package io.backhaul.threads;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A background thread whose failures are reported rather than lost. */
public final class Ticker implements AutoCloseable {
  private final ScheduledExecutorService thread;
  private final Consumer<Throwable> onFailure;

  public Ticker(String name, Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    thread = Executors.newSingleThreadScheduledExecutor(work -> Threads.daemon(name, work));
  }

  public Ticker once(Runnable work) {
    thread.execute(() -> guarded(work));
    return this;
  }

  /** Carries on after a failure. */
  @SuppressWarnings("FutureReturnValueIgnored") // The work cannot fail.
  public Ticker every(Duration period, Runnable work) {
    long nanos = period.toNanos();
    thread.scheduleWithFixedDelay(() -> guarded(work), nanos, nanos, TimeUnit.NANOSECONDS);
    return this;
  }

  /** Starts no more work, and does not wait for the work in hand. */
  public void abandon() {
    thread.shutdownNow();
  }

  /** Waits for the work in hand. */
  @Override
  public void close() {
    thread.shutdown();
    try {
      thread.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      onFailure.accept(e);
    }
  }
}
