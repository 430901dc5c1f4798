package io.backhaul.definition;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The five fields of a crontab line, on a calendar without zones. */
final class Cron {
  private static final Pattern ITEM =
      Pattern.compile("(?:\\*|(\\w{1,3})(?:-(\\w{1,3}))?)(?:/([0-9]{1,2}))?");
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
  private static final List<String> WEEKDAYS =
      List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");
  private static final Map<String, String> SHORTHANDS =
      Map.of(
          "@hourly", "0 * * * *",
          "@daily", "0 0 * * *",
          "@weekly", "0 0 * * 0",
          "@monthly", "0 0 1 * *",
          "@yearly", "0 0 1 1 *");

  private final BitSet minutes;
  private final BitSet hours;
  private final BitSet days;
  private final BitSet months;
  private final BitSet weekdays;

  /** As in crontab, a line that names both days and weekdays matches either. */
  private final boolean eitherDay;

  /** Throws an IllegalArgumentException whose message is for the user. */
  Cron(String text) {
    String line = text.strip().toLowerCase(Locale.ROOT);
    String[] fields = SHORTHANDS.getOrDefault(line, line).split("[\\s\\u00a0]+", 6);
    if (fields.length != 5) {
      throw new IllegalArgumentException(
          "Expected five fields, such as \"30 6 * * mon-fri\": minute, hour, day of the month, month"
              + " and day of the week. There is no field for seconds or years.");
    }
    minutes = field(fields[0], "minute", 0, 59, List.of());
    hours = field(fields[1], "hour", 0, 23, List.of());
    days = field(fields[2], "day of the month", 1, 31, List.of());
    months = field(fields[3], "month", 1, 12, MONTHS);
    weekdays = field(fields[4], "day of the week", 0, 7, WEEKDAYS);
    weekdays.set(0, weekdays.get(0) || weekdays.get(7));
    eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
    // In 28 years every date falls on every weekday.
    if (LocalDate.of(2000, 1, 1).datesUntil(LocalDate.of(2028, 1, 1)).noneMatch(this::matches)) {
      throw new IllegalArgumentException("This never comes: none of its months has such a day.");
    }
  }

  boolean everyHour() {
    return hours.cardinality() == 24;
  }

  /** The first match that is later than the given time. */
  LocalDateTime next(LocalDateTime after) {
    LocalDateTime time = after.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
    while (true) {
      if (!matches(time.toLocalDate())) {
        time = time.toLocalDate().plusDays(1).atStartOfDay();
      } else if (!hours.get(time.getHour())) {
        time = time.withMinute(0).plusHours(1);
      } else if (!minutes.get(time.getMinute())) {
        time = time.plusMinutes(1);
      } else {
        return time;
      }
    }
  }

  private boolean matches(LocalDate date) {
    boolean day = days.get(date.getDayOfMonth());
    boolean weekday = weekdays.get(date.getDayOfWeek().getValue() % 7);
    return months.get(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
  }

  private static BitSet field(String text, String name, int least, int most, List<String> names) {
    BitSet values = new BitSet();
    for (String item : text.split(",", -1)) {
      Matcher match = ITEM.matcher(item);
      if (!match.matches()) {
        throw expected(name, least, most);
      }
      boolean stepped = match.group(3) != null;
      int step = stepped ? Integer.parseInt(match.group(3)) : 1;
      int first = match.group(1) == null ? least : number(match.group(1), least, names);
      int last = match.group(1) == null || stepped ? most : first;
      if (match.group(2) != null) {
        last = number(match.group(2), least, names);
        // Sunday also ends the week, as in fri-sun.
        last = names.equals(WEEKDAYS) && last == 0 && first > 0 ? 7 : last;
      }
      if (first < least || first > last || last > most || step < 1 || step > most - least + 1) {
        throw expected(name, least, most);
      }
      for (int value = first; value <= last; value += step) {
        values.set(value);
      }
    }
    return values;
  }

  private static int number(String word, int least, List<String> names) {
    if (names.contains(word)) {
      return least + names.indexOf(word);
    }
    return word.matches("[0-9]+") ? Integer.parseInt(word) : -1;
  }

  private static IllegalArgumentException expected(String name, int least, int most) {
    return new IllegalArgumentException(
        "Expected the %s as *, a number from %d to %d, a rising range such as 1-5, a step within those bounds such as */2, or a list of these."
            .formatted(name, least, most));
  }
}
