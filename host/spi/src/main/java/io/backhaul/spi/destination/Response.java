package io.backhaul.spi.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * An HTTP answer.
 *
 * @param headers with lower-case names
 * @param truncated whether the body went on past the host's limit
 * @param retryAfter the wait that a valid Retry-After asks for; otherwise zero
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never compared.
public record Response(
    int status, Map<String, String> headers, byte[] body, boolean truncated, Duration retryAfter) {

  public boolean successful() {
    return status / 100 == 2;
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
  }

  public String text() {
    return new String(body, UTF_8);
  }

  /** Empty unless the whole body arrived and is one JSON value. */
  public Optional<JsonValue> json() {
    if (truncated) {
      return Optional.empty();
    }
    String text = text();
    try {
      return Optional.of(Json.parse(text.startsWith("\uFEFF") ? text.substring(1) : text));
    } catch (JsonException notJson) {
      return Optional.empty();
    }
  }
}
