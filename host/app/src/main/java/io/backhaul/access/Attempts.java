package io.backhaul.access;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Allows each key a number of failed attempts in a minute. Thread-safe. */
final class Attempts {
  private static final Duration WINDOW = Duration.ofMinutes(1);

  private record Tally(Instant until, int count) {}

  private final Map<String, Tally> tallies =
      Caffeine.newBuilder()
          .maximumSize(100_000)
          .expireAfterWrite(WINDOW)
          .<String, Tally>build()
          .asMap();
  private final int most;
  private final Clock clock;

  Attempts(int most, Clock clock) {
    this.most = most;
    this.clock = clock;
  }

  /** Counts an attempt before it is judged, so that many at once get no more tries. */
  void count(String key) {
    Instant now = clock.instant();
    tallies.compute(
        key,
        (unused, tally) -> {
          if (tally == null || !tally.until().isAfter(now)) {
            return new Tally(now.plus(WINDOW), 1);
          }
          if (tally.count() >= most) {
            throw new ThrottledException(
                Duration.between(now, tally.until()).plusMillis(999).toSeconds());
          }
          return new Tally(tally.until(), tally.count() + 1);
        });
  }

  /** Takes back an attempt that succeeded. */
  void forgive(String key) {
    tallies.computeIfPresent(key, (unused, tally) -> new Tally(tally.until(), tally.count() - 1));
  }
}
