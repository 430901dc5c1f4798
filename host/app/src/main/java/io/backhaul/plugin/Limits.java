package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * How long a plugin may take.
 *
 * @param silence the longest that a call may go without returning or calling the host
 */
record Limits(Duration silence) {
  static final Duration USUAL = Duration.ofMinutes(2);

  static Limits of(Map<String, String> environment) {
    String seconds = environment.getOrDefault("BACKHAUL_PLUGIN_TIMEOUT", "").strip();
    if (seconds.isEmpty()) {
      return new Limits(USUAL);
    }
    if (!seconds.matches("[1-9][0-9]{0,7}")) {
      throw new SyncException("BACKHAUL_PLUGIN_TIMEOUT must be a number of seconds, such as 600.");
    }
    return new Limits(Duration.ofSeconds(Long.parseLong(seconds)));
  }

  /** For starting and for judging settings, which contact nothing. */
  Duration prompt() {
    return Collections.min(List.of(silence, Duration.ofSeconds(10)));
  }
}
