package io.backhaul.plugins.http;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonException;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.Optional;

/** Reads what a service said. */
final class Answers {
  private Answers() {}

  /** Empty unless the whole body arrived and is one JSON value. */
  static Optional<JsonValue> json(Response answer) {
    if (answer.truncated()) {
      return Optional.empty();
    }
    String text = answer.text();
    try {
      return Optional.of(Json.parse(text.startsWith("\uFEFF") ? text.substring(1) : text));
    } catch (JsonException notJson) {
      return Optional.empty();
    }
  }

  /** For an answer that was a success but does not show that a row was applied. */
  static Outcome unconfirmed(Response answer, String reason) {
    return new Outcome.Unconfirmed(Integer.toString(answer.status()), reason, Duration.ZERO);
  }
}
