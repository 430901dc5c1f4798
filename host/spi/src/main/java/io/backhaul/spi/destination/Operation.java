package io.backhaul.spi.destination;

import java.util.Locale;

/** What a change asks of the destination. */
public enum Operation {
  /** The destination has never confirmed this record. */
  INSERT,
  UPDATE,
  DELETE;

  /** As logs and placeholders spell it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
