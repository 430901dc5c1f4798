package io.backhaul.definition;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A value together with where it is, so that a mistake in it can be reported there. */
record Place(Problems problems, String key, Node node) {
  /** A definition that is not in a file. It is nested as in one, so the same limits hold. */
  static Place of(Name name, JsonObject definition, Problems problems) {
    String section = name.kind().plural();
    JsonObject file = Json.object().add(section, Json.object().add(name.id(), definition)).build();
    return new Place(problems, "", Node.of(file, problems)).child(section).child(name.id());
  }

  static String join(String key, String name) {
    return (key.isEmpty() ? "" : key + ".") + Spelling.shorten(name);
  }

  /** Empty unless the value has keys. */
  Map<String, Node> entries() {
    return node instanceof Node.Entries entries ? entries.entries() : Map.of();
  }

  /** A key that is left out reads as null, on its parent's line. */
  Place child(String name) {
    Node absent = new Node.Scalar(node.line(), Node.Type.NULL, "");
    return new Place(problems, join(key, name), entries().getOrDefault(name, absent));
  }

  /** The same, with only some of its keys. */
  Place keeping(Predicate<String> names) {
    Map<String, Node> kept = new LinkedHashMap<>(entries());
    kept.keySet().removeIf(names.negate());
    return node instanceof Node.Entries
        ? new Place(problems, key, new Node.Entries(node.line(), kept))
        : this;
  }

  /** The scalar without stray spaces; empty if the value is anything else. */
  String word() {
    return node instanceof Node.Scalar scalar && !node.absent() ? scalar.text().strip() : "";
  }

  /** Whether the value has keys or is left empty. Anything else is reported. */
  boolean expectKeys() {
    boolean fits = node instanceof Node.Entries || node.absent();
    if (!fits) {
      report("Expected keys and values, each as 'key: value'.");
    }
    return fits;
  }

  void report(String message) {
    if (!(node instanceof Node.Unreadable)) {
      problems.add(node.line(), key, message);
    }
  }

  /** Calls a plugin, and reports the mistakes that it finds on the lines of their keys. */
  <T> Optional<T> attempt(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (InvalidSettingsException e) {
      e.mistakes().forEach(mistake -> find(mistake.key()).report(mistake.message()));
      return Optional.empty();
    }
  }

  /** Dots separate keys, but a key may also hold dots. */
  private Place find(String path) {
    if (path.isEmpty()) {
      return this;
    }
    return entries().keySet().stream()
        .filter(name -> path.startsWith(name + ".") || path.equals(name))
        .max(Comparator.comparingInt(String::length))
        .map(name -> child(name).find(path.substring(Math.min(path.length(), name.length() + 1))))
        .orElseGet(() -> child(path));
  }
}
