package io.backhaul.spi;

import io.backhaul.spi.InvalidSettingsException.Mistake;
import java.util.ArrayList;
import java.util.List;

/** Collects the mistakes in some settings, so that the user sees them all at once. */
public final class Mistakes {
  private final String key;
  private final List<Mistake> found;

  public Mistakes() {
    this("", new ArrayList<>());
  }

  private Mistakes(String key, List<Mistake> found) {
    this.key = key;
    this.found = found;
  }

  /** The same collection, seen from a key further in. */
  public Mistakes at(String name) {
    return new Mistakes(key.isEmpty() ? name : key + "." + name, found);
  }

  public Mistakes at(int index) {
    return new Mistakes(key + "[" + index + "]", found);
  }

  public String key() {
    return key;
  }

  public void add(String message) {
    found.add(new Mistake(key, message));
  }

  /** Adds one at a key that {@link #key} gave, wherever this view stands. */
  public void addAt(String wholeKey, String message) {
    found.add(new Mistake(wholeKey, message));
  }

  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw new InvalidSettingsException(found.stream().distinct().toList());
    }
  }
}
