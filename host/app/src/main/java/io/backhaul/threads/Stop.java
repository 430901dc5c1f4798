package io.backhaul.threads;

import io.backhaul.spi.SyncException;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Tells every thread of a run to stop. The first reason given stands. */
public final class Stop {
  /** Why a run stops. */
  public sealed interface Reason {}

  public record Canceled() implements Reason {}

  /** The process is shutting down, and the run will resume. */
  public record Paused() implements Reason {}

  public record Failed(Throwable cause) implements Reason {}

  /** Unwinds a thread that has seen the signal. */
  public static final class StoppedException extends SyncException {
    StoppedException() {
      super("The run was stopped.");
    }
  }

  private final AtomicReference<Optional<Reason>> reason = new AtomicReference<>(Optional.empty());
  private final CountDownLatch signal = new CountDownLatch(1);

  public void request(Reason why) {
    reason.updateAndGet(first -> first.or(() -> Optional.of(why)));
    signal.countDown();
  }

  public void fail(Throwable cause) {
    request(new Failed(cause));
  }

  public Optional<Reason> reason() {
    return Optional.ofNullable(reason.get()).flatMap(why -> why);
  }

  public boolean requested() {
    return signal.getCount() == 0;
  }

  public boolean paused() {
    return reason().filter(Paused.class::isInstance).isPresent();
  }

  public void check() {
    if (requested()) {
      throw new StoppedException();
    }
  }

  /** Waits this long, or throws as soon as the run must stop. */
  public void sleep(long nanos) {
    interruptibly(
        () -> {
          if (signal.await(nanos, TimeUnit.NANOSECONDS)) {
            throw new StoppedException();
          }
        });
  }

  /** Waits briefly on a monitor that the caller holds, then throws if the run must stop. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  public void await(Object monitor, long mostNanos) {
    check();
    interruptibly(() -> TimeUnit.NANOSECONDS.timedWait(monitor, Math.min(mostNanos, 50_000_000)));
  }

  /** A wait that an interrupt can end. */
  public interface Wait {
    void run() throws InterruptedException;
  }

  /** An interrupt pauses the run. */
  public void interruptibly(Wait wait) {
    try {
      wait.run();
    } catch (InterruptedException e) {
      request(new Paused());
      throw new StoppedException();
    }
  }
}
