package io.backhaul.sync;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Changes to the facts that a destination's plugin keeps with a connection's state.
 *
 * @param facts by name, each with its new value, or empty if it is forgotten
 */
public record Remembered(Map<String, Optional<String>> facts) {
  public static final Remembered NOTHING = new Remembered(Map.of());

  public Remembered then(Remembered later) {
    Map<String, Optional<String>> both = new HashMap<>(facts);
    both.putAll(later.facts);
    return new Remembered(both);
  }

  public Map<String, String> appliedTo(Map<String, String> before) {
    Map<String, String> after = new HashMap<>(before);
    facts.forEach((name, value) -> after.compute(name, (unused, old) -> value.orElse(null)));
    return after;
  }
}
