package io.backhaul.definition;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * One mistake in a definition.
 *
 * @param file empty for a definition that came from the API or the store
 * @param key such as {@code sources.warehouse.port}; empty for the whole file
 * @param message what was expected, without any secret
 */
public record Problem(Optional<String> file, OptionalInt line, String key, String message) {
  /** One line, in the form that editors can jump to. */
  @Override
  public String toString() {
    String where =
        file.map(name -> name + (line.isPresent() ? ":" + line.getAsInt() : "") + ": ").orElse("");
    return (where + (key.isEmpty() ? "" : key + ": ") + message).replaceAll("\\p{Cc}", "?");
  }
}
