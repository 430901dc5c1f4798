package io.backhaul.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  /** A Saturday. */
  private static final Instant SAVED = Instant.parse("2026-01-03T10:10:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "cron": "*/20 * * * *"                        | 2026-01-03T10:20 | 2026-01-03T10:40
          "cron": " 0  9 * * MON-fri "                  | 2026-01-05T09:00 | 2026-01-06T09:00
          "cron": "0 9 * * fri-sun"                     | 2026-01-04T09:00 | 2026-01-09T09:00
          "cron": "0 0 6 * 7"                           | 2026-01-04T00:00 | 2026-01-06T00:00
          "cron": "0 0 29 feb *"                        | 2028-02-29T00:00 | 2032-02-29T00:00
          "cron": "@daily", "zone": "asia/kolkata"      | 2026-01-03T18:30 | 2026-01-04T18:30
          "every": "15m"                                | 2026-01-03T10:15 | 2026-01-03T10:30
          "every": "6h", "start": "23:00"               | 2026-01-03T11:00 | 2026-01-03T17:00
          "every": "7h", "start": "23:00"               | 2026-01-03T23:00 | 2026-01-04T06:00
          "every": "7d", "start": "6:00"                | 2026-01-10T06:00 | 2026-01-17T06:00
          "every": "1h", "start": "2026-02-01 06:30"    | 2026-02-01T06:30 | 2026-02-01T07:30
          """)
  void aScheduleTicksWhenItSays(String keys, String first, String second) {
    assertThat(ticks(parse(keys), SAVED).limit(2))
        .containsExactly(Instant.parse(first + ":00Z"), Instant.parse(second + ":00Z"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "cron": "0 0 * * * *"                | schedule.cron  | five fields
          "cron": "0 24 * * *"                 | schedule.cron  | the hour
          "cron": "*/90 * * * *"               | schedule.cron  | the minute
          "cron": "0 0 30 2 *"                 | schedule.cron  | never comes
          "cron": "@daily", "zone": "Paris"    | schedule.zone  | a time zone
          "cron": "@daily", "every": "1h"      | schedule       | only one of
          "cron": "@daily", "start": "06:00"   | schedule.start | only with 'every'
          "after": "a", "zone": "UTC"          | schedule.zone  | only with 'cron'
          "every": "15"                        | schedule.every | with its unit
          "every": "0s"                        | schedule.every | from 1s
          "every": "1h", "start": "25:00"      | schedule.start | 24-hour time
          "evry": "1h"                         | schedule.evry  | every
          """)
  void aMistakeIsReportedAtItsKey(String keys, String key, String message) {
    assertThatThrownBy(() -> parse(keys))
        .isInstanceOfSatisfying(
            InvalidDefinitionException.class,
            invalid -> {
              assertThat(invalid.problems()).extracting(Problem::key).containsExactly(key);
              assertThat(invalid.problems().get(0).message()).contains(message);
            });
  }

  @Test
  void aSkippedTimeMovesForwardAndARepeatedOneCountsOnce() {
    assertThat(on("2026-03-08", "\"cron\": \"30 2 * * *\""))
        .containsExactly(Instant.parse("2026-03-08T07:30:00Z"));
    assertThat(on("2026-11-01", "\"cron\": \"30 1 * * *\""))
        .containsExactly(Instant.parse("2026-11-01T05:30:00Z"));
    for (String hourly : List.of("\"cron\": \"0 * * * *\"", "\"every\": \"1h\"")) {
      assertThat(on("2026-03-08", hourly)).hasSize(23);
      assertThat(on("2026-11-01", hourly)).hasSize(25);
    }
  }

  @Property(tries = 30, seed = "1")
  void aDailyScheduleTicksOnceForEveryDayOfAYear(
      @ForAll("zones") String zone,
      @ForAll @IntRange(max = 3) int hour,
      @ForAll @IntRange(max = 59) int minute) {
    List<Instant> expected =
        LocalDate.of(2026, 2, 1)
            .datesUntil(LocalDate.of(2027, 2, 1))
            .map(day -> day.atTime(hour, minute).atZone(ZoneId.of(zone)).toInstant())
            .toList();
    for (String keys :
        List.of(
            "\"cron\": \"%d %d * * *\"".formatted(minute, hour),
            "\"every\": \"1d\", \"start\": \"%d:%02d\"".formatted(hour, minute))) {
      assertThat(ticks(parse(keys, zone), expected.get(0).minusMillis(1)).limit(365).toList())
          .isEqualTo(expected);
    }
  }

  @Property(tries = 300, seed = "2")
  void theNextTickIsLaterAndTheSameFromAnyMomentBeforeIt(
      @ForAll("zones") String zone,
      @ForAll("schedules") String keys,
      @ForAll @IntRange(max = 200) int days,
      @ForAll @IntRange(min = -9_000, max = 9_000) int seconds,
      @ForAll @IntRange(max = 99) int percent) {
    Schedule schedule = parse(keys, zone);
    Instant change =
        ZoneId.of(zone).getRules().nextTransition(SAVED.plus(Duration.ofDays(days))).getInstant();
    Instant from = change.plusSeconds(seconds);

    Instant tick = schedule.next(from, SAVED).orElseThrow();

    Instant between = from.plus(Duration.between(from, tick).multipliedBy(percent).dividedBy(100));
    assertThat(tick).isAfter(from);
    assertThat(schedule.next(between, SAVED)).contains(tick);
    assertThat(schedule.next(tick.minusNanos(1), SAVED)).contains(tick);
  }

  @Property(tries = 500, seed = "3")
  void anyCronLineIsRefusedOrHasANextTick(@ForAll("lines") String line) {
    try {
      assertThat(parse("\"cron\": \"" + line + "\"").next(SAVED, SAVED).orElseThrow())
          .isAfter(SAVED);
    } catch (InvalidDefinitionException e) {
      assertThat(e.problems().get(0).message()).matches("(Expected|This never) .*");
    }
  }

  @Provide
  Arbitrary<String> zones() {
    return Arbitraries.of(
        "America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago");
  }

  @Provide
  Arbitrary<String> schedules() {
    return Arbitraries.oneOf(
        Arbitraries.of("*/7 * * * *", "0 */2 * * *", "15,45 0-3 * * *", "10,50 2,3 * * sun")
            .map("\"cron\": \"%s\""::formatted),
        Arbitraries.integers().between(1, 3_000).map("\"every\": \"%dm\""::formatted));
  }

  @Provide
  Arbitrary<String> lines() {
    return Arbitraries.oneOf(
            Arbitraries.of("*", "*", "2", "1-5", "*/3", "31", "sun", "1,7"),
            Arbitraries.of("*", "4"),
            Arbitraries.strings().withChars("012*/-,a").ofMaxLength(4))
        .list()
        .ofSize(5)
        .map(fields -> String.join(" ", fields));
  }

  private static List<Instant> on(String day, String keys) {
    var start = LocalDate.parse(day).atStartOfDay(ZoneId.of("America/New_York"));
    return ticks(parse(keys, "America/New_York"), start.toInstant().minusMillis(1))
        .takeWhile(start.plusDays(1).toInstant()::isAfter)
        .toList();
  }

  private static Stream<Instant> ticks(Schedule schedule, Instant after) {
    return Stream.iterate(after, tick -> schedule.next(tick, SAVED).orElseThrow()).skip(1);
  }

  private static Schedule parse(String keys, String zone) {
    return parse(keys + ", \"zone\": \"" + zone + "\"");
  }

  private static Schedule parse(String keys) {
    return Schedule.parse(Json.parse("{" + keys + "}").asJsonObject());
  }
}
