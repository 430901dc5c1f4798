package io.backhaul.definition;

import java.util.Locale;

/** What saving did to one definition. */
public record Saved(Kind kind, String id, Effect effect) {
  public enum Effect {
    CREATED,
    UPDATED,
    UNCHANGED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
