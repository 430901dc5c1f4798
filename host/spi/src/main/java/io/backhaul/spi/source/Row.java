package io.backhaul.spi.source;

/** The row being read, valid only until the consumer returns. Columns count from 0. */
public interface Row {
  boolean isNull(int column);

  /** A column of the dialect's integer type that is not null. */
  long integer(int column);

  /** A column of the dialect's text type that is not null. */
  String text(int column);

  /**
   * Appends the value as compact JSON. Numbers keep their digits; an instant is RFC 3339 in UTC
   * with Z; dates and zoneless timestamps are ISO 8601; JSON and arrays nest; bytes are Base64. A
   * number that JSON cannot carry goes to {@link JsonBuffer#lacking}.
   *
   * @throws UnfitValueException if the value is too large or too deep. Part of it may have been
   *     appended
   */
  void writeJson(int column, JsonBuffer out);
}
