package io.backhaul.plugins.http;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.InvalidSettingsException.Mistake;
import java.util.ArrayList;
import java.util.List;

/** Collects the mistakes in some settings, so that the user sees them all at once. */
final class Mistakes {
  private final String key;
  private final List<Mistake> found;

  Mistakes() {
    this("", new ArrayList<>());
  }

  private Mistakes(String key, List<Mistake> found) {
    this.key = key;
    this.found = found;
  }

  /** The same collection, seen from a key further in. */
  Mistakes at(String name) {
    return new Mistakes(key.isEmpty() ? name : key + "." + name, found);
  }

  Mistakes at(int index) {
    return new Mistakes(key + "[" + index + "]", found);
  }

  String key() {
    return key;
  }

  void add(String message) {
    found.add(new Mistake(key, message));
  }

  /** Adds it where the placeholder stands. */
  void add(Placeholder placeholder, String problem) {
    found.add(new Mistake(placeholder.setting(), placeholder + " " + problem));
  }

  void throwIfAny() {
    if (!found.isEmpty()) {
      throw new InvalidSettingsException(found.stream().distinct().toList());
    }
  }
}
