package io.backhaul.plugins.snowflake;

import static java.util.stream.Collectors.joining;

import io.backhaul.spi.SyncException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Identifiers and literals as Snowflake reads them. */
final class Names {
  private static final Pattern PLAIN = Pattern.compile("[A-Z_][A-Z0-9_$]*");
  private static final String PART = "\\s*+(\"(?:[^\"]++|\"\")++\"|[A-Za-z_][\\w$]*+)\\s*+";
  private static final Pattern TABLE =
      Pattern.compile(PART + "(?:\\." + PART + ")?(?:\\." + PART + ")?");

  private Names() {}

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** As {@link #table} takes it: quoted only if it has to be. */
  static String typed(String name) {
    return PLAIN.matcher(name).matches() ? name : quoted(name);
  }

  static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** A table's name as the user wrote it, with each part quoted, so that it stays a name. */
  static String table(String written) {
    Matcher name = TABLE.matcher(written);
    if (!name.matches()) {
      throw new SyncException(
          "%s is not a table's name. Write it as in SQL, such as analytics.customers or \"Sales\".\"Top customers\"."
              .formatted(written.strip()));
    }
    return Stream.of(name.group(1), name.group(2), name.group(3))
        .filter(Objects::nonNull)
        .map(part -> part.startsWith("\"") ? part : quoted(part.toUpperCase(Locale.ROOT)))
        .collect(joining("."));
  }
}
