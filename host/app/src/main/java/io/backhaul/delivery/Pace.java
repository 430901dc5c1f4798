package io.backhaul.delivery;

import static io.backhaul.sql.store.Tables.DESTINATION_PACE;

import io.backhaul.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * Hands out evenly spaced moments at which a request may start. They are booked in the store, so
 * the rate holds across every process that shares it.
 */
final class Pace {
  /** Moments are booked this far at a time, so a high rate costs few writes. */
  private static final long BOOKING_MICROS = 25_000;

  /** A booking further off than any queue explains was made before the clock was set back. */
  private static final long MOST_WAITING = 4_096;

  /** Requests arrive less evenly than they start, and a rolling window would count too many. */
  private static final double SHARE_OF_ALLOWED = 0.98;

  private final Store store;
  private final String destination;
  private final double configured;
  private volatile double interval;
  private double next;
  private int left;

  Pace(Store store, String destination, Optional<Duration> configured) {
    this.store = store;
    this.destination = destination;
    this.configured = configured.map(Pace::micros).orElse(0.0);
    this.interval = this.configured;
  }

  /** Follows what the service says that it allows, unless the user has asked for less. */
  void allow(Duration between) {
    interval = Math.max(configured, micros(between) / SHARE_OF_ALLOWED);
  }

  boolean limited() {
    return interval > 0;
  }

  /** Takes the next moment, and returns how many nanoseconds away it is. */
  synchronized long take() {
    if (left == 0 || next < now() - BOOKING_MICROS) {
      left = (int) Math.max(1, BOOKING_MICROS / interval);
      next = store.write(this::book);
    }
    double moment = next;
    next += interval;
    left--;
    return (long) ((moment - now()) * 1_000);
  }

  private double book(DSLContext sql) {
    var pace = DESTINATION_PACE;
    long now = now();
    long start =
        sql.fetchOptionalValue(
                sql.select(pace.NEXT_AT).from(pace).where(pace.DESTINATION_ID.eq(destination)))
            .filter(free -> free > now && free < now + MOST_WAITING * interval + 1_000_000)
            .orElse(now);
    long end = start + (long) Math.ceil(left * interval);
    sql.insertInto(pace, pace.DESTINATION_ID, pace.NEXT_AT)
        .values(destination, end)
        .onConflict(pace.DESTINATION_ID)
        .doUpdate()
        .set(pace.NEXT_AT, end)
        .execute();
    return (double) start;
  }

  private static double micros(Duration time) {
    return time.toNanos() / 1_000.0;
  }

  /** Real time, whatever clock the host runs on: threads really wait for these moments. */
  private long now() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, store.now());
  }
}
