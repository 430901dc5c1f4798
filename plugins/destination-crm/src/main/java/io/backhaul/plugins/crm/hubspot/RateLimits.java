package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.Quota;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.Optional;

/** Reads the X-HubSpot-RateLimit headers, any of which may be missing. */
final class RateLimits {
  static final String RENEWAL = "after midnight in the account's time zone";

  private static final Duration USUAL_WINDOW = Duration.ofSeconds(10);

  private RateLimits() {}

  static Optional<Duration> interval(Response answer) {
    return number(answer, "Max").filter(max -> max > 0).map(window(answer)::dividedBy);
  }

  static Duration window(Response answer) {
    return number(answer, "Interval-Milliseconds")
        .filter(millis -> millis > 0 && millis <= 60_000)
        .map(Duration::ofMillis)
        .orElse(USUAL_WINDOW);
  }

  static Optional<Quota.Usage> daily(Response answer) {
    return number(answer, "Daily")
        .filter(limit -> limit > 0)
        .flatMap(
            limit ->
                number(answer, "Daily-Remaining").map(it -> new Quota.Usage(limit, it, RENEWAL)));
  }

  private static Optional<Long> number(Response answer, String name) {
    return answer
        .header("X-HubSpot-RateLimit-" + name)
        .map(String::strip)
        .filter(text -> text.matches("[0-9]{1,12}"))
        .map(Long::valueOf);
  }
}
