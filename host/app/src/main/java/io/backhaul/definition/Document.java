package io.backhaul.definition;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.Optional;

/**
 * A definition as it is stored. The masked form is kept too, because only a plugin knows which keys
 * are secret, and it may be gone by the time someone looks.
 */
record Document(JsonObject revealed, JsonObject masked) {
  static Document parse(String json) {
    JsonObject both = Json.parse(json).asJsonObject();
    return new Document(both.getJsonObject("revealed"), both.getJsonObject("masked"));
  }

  String json() {
    return Json.write(Json.object().add("revealed", revealed).add("masked", masked).build());
  }

  /** The source or the destination of a connection. */
  Name reference(Kind kind) {
    return new Name(kind, revealed.getString(kind.word()).strip());
  }

  /** Of a connection. */
  JsonObject schedule() {
    return revealed.getOrDefault(ScheduleKeys.NAME, JsonValue.EMPTY_JSON_OBJECT).asJsonObject();
  }

  /** The connection that a connection's schedule follows. */
  Optional<Name> leader() {
    return Optional.ofNullable(schedule().getJsonString("after"))
        .map(id -> new Name(Kind.CONNECTION, id.getString().strip()));
  }

  /** Whether a connection cannot do without that definition. */
  boolean uses(Name other) {
    return switch (other.kind()) {
      case SOURCE, DESTINATION -> reference(other.kind()).equals(other);
      case CONNECTION -> leader().equals(Optional.of(other));
      case ALERT -> false;
    };
  }

  /** Stricter than equals: the order of keys and the spelling of numbers reach the payload. */
  boolean sameAs(Document other) {
    return json().equals(other.json());
  }

  @Override
  public String toString() {
    return masked.toString();
  }
}
