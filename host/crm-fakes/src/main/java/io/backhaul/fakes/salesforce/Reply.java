package io.backhaul.fakes.salesforce;

import io.backhaul.spi.Json;
import jakarta.json.JsonValue;

/** An answer of the fake. */
public record Reply(int status, String type, String body) {
  /** Closes the connection without a word. */
  public static final Reply LOST = new Reply(0, "", "");

  public static Reply error(int status, String code, String message) {
    return json(
        status,
        Json.array().add(Json.object().add("message", message).add("errorCode", code)).build());
  }

  static Reply json(int status, JsonValue body) {
    return new Reply(status, "application/json;charset=UTF-8", Json.write(body));
  }
}
