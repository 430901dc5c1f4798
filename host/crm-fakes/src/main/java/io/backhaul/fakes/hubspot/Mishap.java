package io.backhaul.fakes.hubspot;

import java.util.Map;

/** What can befall a request. */
public sealed interface Mishap {
  /** It is not applied, and gets this answer. */
  record Answered(int status, Map<String, String> headers, String body) implements Mishap {
    public Answered(int status) {
      this(status, Map.of(), "{\"status\":\"error\",\"message\":\"Try again later\"}");
    }
  }

  /** The connection drops, before or after the request is applied. */
  record Dropped(boolean applied) implements Mishap {}

  /** The input with this id is not applied, and the answer says nothing of it. */
  record Overlooked(String id) implements Mishap {}
}
