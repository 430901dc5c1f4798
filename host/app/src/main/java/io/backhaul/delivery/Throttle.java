package io.backhaul.delivery;

import io.backhaul.sync.Stop;
import java.time.Duration;
import java.util.Optional;

/**
 * A destination's limits, shared by all its connections. When it says that it is busy, everyone
 * pauses and the requests in flight are halved; they grow back by one for each round of successes.
 */
final class Throttle {
  private final int most;
  private final Optional<Pace> pace;
  private double allowed;
  private int inFlight;
  private long pausedUntil = System.nanoTime();

  Throttle(int most, Optional<Pace> pace) {
    this.most = most;
    this.pace = pace;
    allowed = most;
  }

  /** Waits for a turn, which {@link #release} gives back. */
  void acquire(Stop stop) {
    enter(stop);
    try {
      while (pace.isPresent()) {
        stop.sleep(pace.get().take());
        long pause = pauseLeft();
        if (pause <= 0) {
          return;
        }
        stop.sleep(pause);
      }
    } catch (RuntimeException e) {
      release(false);
      throw e;
    }
  }

  synchronized void release(boolean succeeded) {
    inFlight--;
    if (succeeded) {
      allowed = Math.min(most, allowed + 1 / allowed);
    }
    if (allowed - inFlight >= 2) {
      notify();
    }
    notify();
  }

  synchronized void slowDown(Duration pause) {
    long left = pauseLeft();
    // Requests that were in flight together are refused together, and count as one signal.
    if (left <= 0) {
      allowed = Math.max(1, allowed / 2);
    }
    pausedUntil = System.nanoTime() + Math.max(left, pause.toNanos());
  }

  private synchronized void enter(Stop stop) {
    for (long pause = pauseLeft(); pause > 0 || inFlight + 1 > allowed; pause = pauseLeft()) {
      stop.await(this, pause > 0 ? pause : Long.MAX_VALUE);
    }
    stop.check();
    inFlight++;
  }

  private synchronized long pauseLeft() {
    return pausedUntil - System.nanoTime();
  }
}
