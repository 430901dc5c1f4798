package io.backhaul.definition;

import io.backhaul.json.Records;

/** What saving did to one definition. */
public record Saved(Kind kind, String id, Effect effect) {
  public enum Effect {
    CREATED,
    UPDATED,
    UNCHANGED;

    public String word() {
      return Records.word(this);
    }
  }
}
