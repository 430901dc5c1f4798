package io.backhaul.definition;

import io.backhaul.json.Records;

/** What a definition defines. Each kind has ids of its own. */
public enum Kind {
  SOURCE,
  DESTINATION,
  CONNECTION,
  ALERT;

  public String word() {
    return Records.word(this);
  }

  /** As a file's sections and the API's paths spell it. */
  public String plural() {
    return word() + "s";
  }

  /** A connection's id is part of the names of tables. */
  public String idPattern() {
    return this == CONNECTION ? "[a-z][a-z0-9_]{0,39}" : "[A-Za-z][A-Za-z0-9_-]{0,63}";
  }
}
