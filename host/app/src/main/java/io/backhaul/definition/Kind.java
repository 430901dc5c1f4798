package io.backhaul.definition;

import java.util.Locale;

/** What a definition defines. Each kind has ids of its own. */
public enum Kind {
  SOURCE,
  DESTINATION,
  CONNECTION,
  ALERT;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As a file's sections and the API's paths spell it. */
  public String plural() {
    return word() + "s";
  }
}
