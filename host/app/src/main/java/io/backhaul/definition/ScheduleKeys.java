package io.backhaul.definition;

import static io.backhaul.spi.Setting.text;

import io.backhaul.spi.Durations;
import io.backhaul.spi.Setting;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The keys of a connection's schedule, and the rules that span them. */
final class ScheduleKeys {
  static final String NAME = "schedule";

  private static final List<Setting> KEYS =
      List.of(
          text("cron", "A crontab line of five fields."),
          Setting.duration("every", "The time between runs."),
          text("start", "A time that 'every' counts from: 06:00, or 2027-01-04 06:00."),
          text("zone", "The time zone of 'cron' or 'start'. Default: UTC."),
          text("after", "The id of a connection whose passed runs start this one."));

  static final Setting SETTING =
      Setting.of(NAME, new Setting.Group(KEYS), "When it runs. Left out: only when asked.");

  private static final Pattern START =
      Pattern.compile(
          "(?:([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[Tt ]|$))?(?:([0-9]{1,2})(:[0-9]{2}(?::[0-9]{2})?))?");

  private ScheduleKeys() {}

  /** Whether it is the word that says the same as leaving the key out. */
  static boolean manual(Place schedule) {
    return schedule.word().equalsIgnoreCase("manual");
  }

  /** Reports every mistake. */
  static Schedule check(Place schedule) {
    boolean[] failed = {false};
    Validator.check(schedule, KEYS, name -> failed[0] = true);
    return failed[0] ? new Schedule.Manual() : read(schedule);
  }

  /** Of values that fit their declarations. Reports every other mistake. */
  static Schedule read(Place schedule) {
    List<String> kinds = given(schedule, "cron", "every", "after");
    if (kinds.size() > 1) {
      schedule.report("Expected only one of 'cron', 'every' and 'after'.");
      return new Schedule.Manual();
    }
    String kind = kinds.isEmpty() ? "manual" : kinds.get(0);
    if (!kind.equals("every") && !given(schedule, "start").isEmpty()) {
      schedule.child("start").report("This goes only with 'every'.");
    }
    if (!List.of("cron", "every").contains(kind) && !given(schedule, "zone").isEmpty()) {
      schedule.child("zone").report("This goes only with 'cron' or 'every'.");
    }
    return switch (kind) {
      case "cron" -> calendar(schedule.child("cron"), zone(schedule.child("zone")));
      case "every" -> interval(schedule, zone(schedule.child("zone")));
      case "after" -> new Schedule.After(schedule.child("after").word());
      default -> new Schedule.Manual();
    };
  }

  private static List<String> given(Place schedule, String... keys) {
    return Stream.of(keys).filter(key -> !schedule.child(key).node().absent()).toList();
  }

  private static Schedule calendar(Place cron, ZoneId zone) {
    try {
      return new Schedule.Calendar(new Cron(cron.word()), zone);
    } catch (IllegalArgumentException e) {
      cron.report(String.valueOf(e.getMessage()));
      return new Schedule.Manual();
    }
  }

  private static Schedule interval(Place schedule, ZoneId zone) {
    Duration every = Durations.parse(schedule.child("every").word()).orElseThrow();
    if (every.toSeconds() < 1 || every.toDays() > 366) {
      schedule.child("every").report("Expected an interval from 1s to 366d.");
    }
    Place start = schedule.child("start");
    Matcher match = START.matcher(start.word());
    try {
      if (!match.matches()) {
        throw new DateTimeException("No start");
      }
      String hour = match.group(2);
      return new Schedule.Interval(
          every,
          Optional.ofNullable(match.group(1)).map(LocalDate::parse),
          hour == null
              ? LocalTime.MIDNIGHT
              : LocalTime.parse("0".repeat(2 - hour.length()) + hour + match.group(3)),
          zone);
    } catch (DateTimeException e) {
      start.report(
          "Expected a 24-hour time such as 06:00, or a date and time such as 2027-01-04 06:00."
              + " Its zone goes in 'zone'.");
      return new Schedule.Manual();
    }
  }

  private static ZoneId zone(Place zone) {
    if (zone.node().absent()) {
      return ZoneOffset.UTC;
    }
    String name = zone.word().replace(' ', '_');
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(name::equalsIgnoreCase)
              .findFirst()
              .orElse(name));
    } catch (DateTimeException e) {
      zone.report("Expected a time zone such as UTC, Europe/Paris or America/New_York.");
      return ZoneOffset.UTC;
    }
  }
}
