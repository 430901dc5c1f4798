package io.backhaul.delivery;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.apache.hc.client5.http.utils.DateUtils;

/** Reads a Retry-After header: seconds, or an HTTP date. */
final class RetryAfter {
  private static final Duration LONGEST = Duration.ofDays(365);

  /** The last has no zone, and the library's own list never matches it. */
  private static final DateTimeFormatter[] DATES = {
    DateUtils.FORMATTER_RFC1123,
    DateUtils.FORMATTER_RFC1036,
    DateUtils.FORMATTER_ASCTIME.withZone(ZoneOffset.UTC)
  };

  private RetryAfter() {}

  /** Zero for anything else, so that the usual backoff applies. */
  static Duration parse(String header, Instant now) {
    // The oldest form of date pads its day with a space.
    String text = header.strip().replaceAll(" +", " ");
    Duration wait =
        text.matches("[0-9]{1,30}(\\.[0-9]{1,30})?")
            ? Duration.ofMillis((long) Math.ceil(Double.parseDouble(text) * 1000))
            : Optional.ofNullable(DateUtils.parseDate(text, DATES))
                .map(date -> Duration.between(now, date))
                .orElse(Duration.ZERO);
    return wait.isNegative() ? Duration.ZERO : wait.compareTo(LONGEST) > 0 ? LONGEST : wait;
  }
}
