package io.backhaul.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RetryAfterTest {
  private static final Instant NOW = Instant.parse("2026-03-08T09:30:00Z");
  private static final Duration YEAR = Duration.ofDays(365);

  @Property(seed = "1", tries = 200)
  void secondsAreTakenAsTheyAre(@ForAll @IntRange(max = 31_000_000) int seconds) {
    assertThat(RetryAfter.parse(" " + seconds + " ", NOW)).isEqualTo(Duration.ofSeconds(seconds));
  }

  @Property(seed = "1", tries = 200)
  void aDateInEachFormOfHttpIsAWaitUntilThen(
      @ForAll @IntRange(min = -1_000_000, max = 31_000_000) int seconds) {
    for (String form :
        List.of(
            "EEE, dd MMM yyyy HH:mm:ss 'GMT'",
            "EEEE, dd-MMM-yy HH:mm:ss 'GMT'",
            "EEE MMM ppd HH:mm:ss yyyy")) {
      String date =
          DateTimeFormatter.ofPattern(form, Locale.US)
              .format(NOW.plusSeconds(seconds).atOffset(ZoneOffset.UTC));

      assertThat(RetryAfter.parse(date, NOW))
          .as(date)
          .isEqualTo(Duration.ofSeconds(Math.max(0, seconds)));
    }
  }

  @Property(seed = "1", tries = 500)
  void anyTextIsAWaitOfAYearAtMost(
      @ForAll String text, @ForAll @Chars({'0', '9', '.', '-', 'e', ' '}) String numeric) {
    assertThat(RetryAfter.parse(text, NOW)).isBetween(Duration.ZERO, YEAR);
    assertThat(RetryAfter.parse(numeric, NOW)).isBetween(Duration.ZERO, YEAR);
  }

  @Test
  void junkIsNoWait() {
    assertThat(List.of("", "soon", "-5", "1e3", "NaN", "Tue, 99 Foo 2026 25:00:00 GMT"))
        .allSatisfy(junk -> assertThat(RetryAfter.parse(junk, NOW)).isZero());
  }

  @Test
  void fractionsAreKeptAndHugeNumbersCapped() {
    assertThat(RetryAfter.parse("0.25", NOW)).isEqualTo(Duration.ofMillis(250));
    assertThat(RetryAfter.parse("9".repeat(25), NOW)).isEqualTo(YEAR);
  }
}
