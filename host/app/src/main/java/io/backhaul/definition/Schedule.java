package io.backhaul.definition;

import jakarta.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** When a connection runs without being asked. */
public sealed interface Schedule {
  /** Reads a connection's {@code schedule}, or throws {@link InvalidDefinitionException}. */
  static Schedule parse(JsonObject schedule) {
    Problems problems = new Problems(Optional.empty());
    Place place = new Place(problems, ScheduleKeys.NAME, Node.of(schedule, problems));
    Schedule parsed = ScheduleKeys.check(place);
    problems.throwIfAny();
    return parsed;
  }

  /**
   * The first tick that is later than the given time, if the schedule goes by the clock.
   *
   * @param since when the schedule was saved, which dates a start that is only a time of day
   */
  default Optional<Instant> next(Instant after, Instant since) {
    return Optional.empty();
  }

  record Manual() implements Schedule {}

  /** Whenever a run of that connection has passed. */
  record After(String connection) implements Schedule {}

  /** By a crontab line. */
  final class Calendar implements Schedule {
    private final Cron cron;
    private final ZoneId zone;

    Calendar(Cron cron, ZoneId zone) {
      this.cron = cron;
      this.zone = zone;
    }

    @Override
    public Optional<Instant> next(Instant after, Instant since) {
      return Optional.of(onTheWallClock(after, zone, cron::next, cron.everyHour()));
    }
  }

  /** An interval above an hour is counted on the zone's clock, so it keeps its times of day. */
  record Interval(Duration every, Optional<LocalDate> date, LocalTime time, ZoneId zone)
      implements Schedule {

    @Override
    public Optional<Instant> next(Instant after, Instant since) {
      LocalDateTime start = date.orElse(LocalDate.ofInstant(since, zone)).atTime(time);
      if (every.compareTo(Duration.ofHours(1)) > 0) {
        return Optional.of(
            onTheWallClock(
                after, zone, local -> start.plus(beyond(Duration.between(start, local))), false));
      }
      Instant first = start.atZone(zone).toInstant();
      return Optional.of(first.plus(beyond(Duration.between(first, after))));
    }

    /** The first tick past this distance from the start. None precedes a start with a date. */
    private Duration beyond(Duration distance) {
      long millis = distance.getSeconds() * 1_000 + distance.getNano() / 1_000_000;
      long ticks = Math.floorDiv(millis, every.toMillis()) + 1;
      boolean held = date.isPresent() || Duration.ofDays(1).toMillis() % every.toMillis() != 0;
      return every.multipliedBy(held ? Math.max(0, ticks) : ticks);
    }
  }

  /**
   * A local time that a clock change skips moves forward by the length of the change. One that it
   * repeats counts once, unless {@code twice}.
   */
  private static Instant onTheWallClock(
      Instant after, ZoneId zone, UnaryOperator<LocalDateTime> ticks, boolean twice) {
    // Around a change, local times are not in the order of their instants.
    LocalDateTime local = ticks.apply(LocalDateTime.ofInstant(after, around(after, zone).get(0)));
    Instant best = Instant.MAX;
    do {
      ZonedDateTime first = local.atZone(zone);
      for (ZonedDateTime tick : List.of(first, twice ? first.withLaterOffsetAtOverlap() : first)) {
        if (tick.toInstant().isAfter(after) && tick.toInstant().isBefore(best)) {
          best = tick.toInstant();
        }
      }
      local = ticks.apply(local);
    } while (best.equals(Instant.MAX) || local.toInstant(around(best, zone).get(1)).isBefore(best));
    return best;
  }

  /** The zone's offsets a day before and a day after, the smaller first. */
  private static List<ZoneOffset> around(Instant time, ZoneId zone) {
    return Stream.of(time.minus(Duration.ofDays(1)), time.plus(Duration.ofDays(1)))
        .map(zone.getRules()::getOffset)
        .sorted(Comparator.comparingInt(ZoneOffset::getTotalSeconds))
        .toList();
  }
}
