package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import java.util.Optional;

/**
 * One pair of double braces in a template.
 *
 * @param name what stands between the braces
 * @param setting the key of the setting that holds it
 */
record Placeholder(Kind kind, String name, String setting) {
  private static final String FIELD_PREFIX = "row.";

  enum Kind {
    KEY,
    FIELD,
    ROW,
    ROWS,
    OPERATION
  }

  static Optional<Placeholder> named(String name, String setting) {
    Kind kind =
        switch (name) {
          case "key" -> Kind.KEY;
          case "row" -> Kind.ROW;
          case "rows" -> Kind.ROWS;
          case "operation" -> Kind.OPERATION;
          default ->
              name.startsWith(FIELD_PREFIX) && !name.equals(FIELD_PREFIX) ? Kind.FIELD : null;
        };
    return Optional.ofNullable(kind).map(known -> new Placeholder(known, name, setting));
  }

  /** Adds a mistake where the placeholder stands. */
  void report(String problem, Mistakes mistakes) {
    mistakes.addAt(setting, this + " " + problem);
  }

  String field() {
    return name.substring(FIELD_PREFIX.length());
  }

  boolean wholeBatch() {
    return kind == Kind.ROWS;
  }

  boolean perRow() {
    return kind != Kind.ROWS && kind != Kind.OPERATION;
  }

  @Override
  public String toString() {
    return "{{ " + name + " }}";
  }
}
