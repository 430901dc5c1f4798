package io.backhaul.delivery;

import io.backhaul.threads.Stop;
import java.time.Duration;

/**
 * A destination's limits, shared by all its connections. When it says that it is busy, everyone
 * pauses and the requests in flight are halved; they grow back by one for each round of successes.
 */
final class Throttle {
  private final int most;
  private final Pace pace;

  /** Also the lock for talking to the store, which must not hold up turns. */
  private final Share share;

  private volatile boolean sharing;
  private int granted;
  private double allowed;
  private int inFlight;
  private int waiting;
  private boolean usedSinceTick;
  private long pausedUntil = System.nanoTime();
  private long othersPausedUntil = pausedUntil;

  Throttle(int most, Pace pace, Share share) {
    this.most = most;
    this.pace = pace;
    this.share = share;
    allowed = most;
  }

  /** Waits for a turn, which {@link #release} gives back. */
  void acquire(Stop stop) {
    queue(1);
    try {
      if (!sharing) {
        join();
      }
      enter(stop);
    } finally {
      queue(-1);
    }
    try {
      while (pace.limited()) {
        stop.sleep(pace.take());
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
    long left = pausedUntil - System.nanoTime();
    // Requests that were in flight together are refused together, and count as one signal.
    if (left <= 0) {
      allowed = Math.max(1, allowed / 2);
    }
    pausedUntil = System.nanoTime() + Math.max(left, pause.toNanos());
  }

  /** Renews this process's share while it has a use for it. Call it several times a second. */
  void tick() {
    synchronized (share) {
      if (sharing && resignIfIdle()) {
        share.leave();
      } else if (sharing) {
        renew();
      }
    }
  }

  /** Frees this process's share at once. */
  void leave() {
    synchronized (share) {
      if (sharing) {
        resign();
        share.leave();
      }
    }
  }

  private void join() {
    synchronized (share) {
      if (!sharing) {
        renew();
        sharing = true;
      }
    }
  }

  private void renew() {
    int inUse;
    Duration pause;
    synchronized (this) {
      inUse = Math.max(granted, inFlight);
      pause = Duration.ofNanos(pausedUntil - System.nanoTime());
    }
    Share.Grant grant = share.renew(inUse, pause);
    synchronized (this) {
      granted = grant.slots();
      othersPausedUntil = System.nanoTime() + grant.pause().toNanos();
    }
  }

  private synchronized boolean resignIfIdle() {
    boolean idle = !usedSinceTick && inFlight + waiting == 0 && pausedUntil - System.nanoTime() < 0;
    usedSinceTick = false;
    if (idle) {
      resign();
    }
    return idle;
  }

  private synchronized void resign() {
    sharing = false;
    granted = 0;
  }

  private synchronized void queue(int change) {
    waiting += change;
    usedSinceTick = true;
  }

  private synchronized void enter(Stop stop) {
    for (long pause = pauseLeft();
        pause > 0 || inFlight + 1 > Math.min(allowed, granted);
        pause = pauseLeft()) {
      stop.await(this, pause > 0 ? pause : Long.MAX_VALUE);
    }
    stop.check();
    inFlight++;
  }

  private synchronized long pauseLeft() {
    long now = System.nanoTime();
    return Math.max(pausedUntil - now, othersPausedUntil - now);
  }
}
