package io.backhaul.delivery;

import io.backhaul.definition.DestinationDefinition.Limits;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** How long to wait after a failure. */
final class Backoff {
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private Backoff() {}

  /** Whether an answer with this status is worth asking again for. */
  static boolean passing(int status) {
    return status == 408 || status == 429 || status >= 500;
  }

  /** Doubles with each attempt, and is between half of that and all of it. */
  static Duration after(Limits limits, int attempts) {
    Duration longest = Collections.max(List.of(LONGEST, limits.backoff()));
    double full =
        Math.min(
            (double) longest.toNanos(),
            Math.scalb((double) limits.backoff().toNanos(), attempts - 1));
    return Duration.ofNanos((long) (full * ThreadLocalRandom.current().nextDouble(0.5, 1)));
  }

  /**
   * How long everyone leaves a busy service alone, at the least. A wait past {@code max_wait} ends
   * its run instead, and must not hold up the next one.
   */
  static Duration pause(Limits limits, Duration asked) {
    return asked.compareTo(limits.maxWait()) > 0
        ? limits.backoff()
        : Collections.max(List.of(asked, limits.backoff().dividedBy(2)));
  }
}
