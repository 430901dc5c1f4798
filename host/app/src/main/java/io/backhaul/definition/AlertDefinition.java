package io.backhaul.definition;

import io.backhaul.spi.Secret;
import java.util.List;

/**
 * A stored alert: who is told when a connection's state changes.
 *
 * @param connections empty for all of them
 */
public record AlertDefinition(
    String id,
    boolean enabled,
    Format format,
    Secret url,
    List<Event> events,
    List<String> connections) {
  public enum Format {
    WEBHOOK,
    SLACK
  }

  public enum Event {
    FAILED,
    HELD,
    /** More rows failed than {@code max_rejected} allows. */
    REJECTED,
    RECOVERED
  }

  public boolean watches(String connection) {
    return enabled && (connections.isEmpty() || connections.contains(connection));
  }
}
