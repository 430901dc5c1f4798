package io.backhaul.plugins.postgres;

import io.backhaul.spi.source.JsonBuffer;
import java.time.LocalDate;

/** Writes PostgreSQL's counts of days and microseconds, which start at 2000, as JSON strings. */
final class IsoTimes {
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

  private IsoTimes() {}

  static void date(int days, JsonBuffer out) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      infinity(days, out);
    } else {
      day(days, out.raw('"')).raw('"');
    }
  }

  static void time(long micros, JsonBuffer out) {
    clock(micros, out.raw('"')).raw('"');
  }

  static void timestamp(long micros, boolean utc, JsonBuffer out) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      infinity(micros, out);
      return;
    }
    day(Math.floorDiv(micros, MICROS_PER_DAY), out.raw('"')).raw('T');
    clock(Math.floorMod(micros, MICROS_PER_DAY), out);
    if (utc) {
      out.raw('Z');
    }
    out.raw('"');
  }

  private static void infinity(long sign, JsonBuffer out) {
    out.string(sign < 0 ? "-infinity" : "infinity");
  }

  private static JsonBuffer day(long days, JsonBuffer out) {
    LocalDate date = LocalDate.ofEpochDay(EPOCH_DAY + days);
    int year = date.getYear();
    if (year < 0 || year > 9999) {
      out.raw(year < 0 ? '-' : '+');
    }
    out.digits(Math.abs(year), 4).raw('-').digits(date.getMonthValue(), 2).raw('-');
    return out.digits(date.getDayOfMonth(), 2);
  }

  private static JsonBuffer clock(long micros, JsonBuffer out) {
    long seconds = micros / MICROS_PER_SECOND;
    out.digits(seconds / 3600, 2).raw(':').digits(seconds / 60 % 60, 2).raw(':');
    out.digits(seconds % 60, 2);
    long fraction = micros % MICROS_PER_SECOND;
    if (fraction == 0) {
      return out;
    }
    int width = 6;
    for (; fraction % 10 == 0; fraction /= 10) {
      width--;
    }
    return out.raw('.').digits(fraction, width);
  }
}
