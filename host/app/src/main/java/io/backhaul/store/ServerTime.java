package io.backhaul.store;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Supplier;

/**
 * The database server's time, which hosts agree on even if their own clocks do not. Between two
 * readings it goes by the monotonic timer, so setting this machine's clock does not move it.
 */
final class ServerTime {
  private final Clock machine;

  /** The server's time when the timer was at zero. */
  private volatile Instant origin;

  ServerTime(Clock machine) {
    this.machine = machine;
    origin = machine.instant().minusNanos(System.nanoTime());
  }

  /** The server read its clock at some point of the call, so only a greater error is corrected. */
  synchronized void observe(Supplier<Instant> reading) {
    long asked = System.nanoTime();
    Instant read = reading.get();
    Instant earliest = read.minusNanos(System.nanoTime());
    Instant latest = read.minusNanos(asked);
    if (origin.isBefore(earliest)) {
      origin = earliest;
    } else if (origin.isAfter(latest)) {
      origin = latest;
    }
  }

  /** Moves a clock that goes by this machine's to the server's. */
  Clock correct(Clock clock) {
    return new Clock() {
      @Override
      public Instant instant() {
        Instant server = origin.plusNanos(System.nanoTime());
        return clock.equals(machine)
            ? server
            : clock.instant().plus(Duration.between(machine.instant(), server));
      }

      @Override
      public ZoneId getZone() {
        return clock.getZone();
      }

      @Override
      public Clock withZone(ZoneId zone) {
        return correct(clock.withZone(zone));
      }
    };
  }
}
