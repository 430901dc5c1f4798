package io.backhaul.spi;

import java.util.List;
import java.util.stream.Collectors;

/** Settings that pass their declarations but make no sense together. Lists every mistake. */
public final class InvalidSettingsException extends SyncException {
  /**
   * One mistake.
   *
   * @param key where it is within the settings, such as {@code auth.token}; empty for the whole
   * @param message what was expected, without any secret
   */
  public record Mistake(String key, String message) {}

  private final List<Mistake> mistakes;

  public InvalidSettingsException(List<Mistake> mistakes) {
    super(
        mistakes.stream()
            .map(it -> it.key().isEmpty() ? it.message() : it.key() + ": " + it.message())
            .collect(Collectors.joining("\n")));
    this.mistakes = List.copyOf(mistakes);
  }

  public InvalidSettingsException(String key, String message) {
    this(List.of(new Mistake(key, message)));
  }

  public List<Mistake> mistakes() {
    return mistakes;
  }
}
