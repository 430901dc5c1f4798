package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.source.JsonBuffer;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Rows as identify or track events in the Segment spec. */
final class SegmentEvents implements Body {
  private static final int MAX_EVENT_BYTES = 32 * 1024;
  private static final int MAX_BATCH_BYTES = 500_000;

  /** Segment takes 2,500, but then what we add around the rows would fill the request alone. */
  static final int MAX_BATCH_ROWS = 1000;

  /** Leaves each event 250 bytes for what we add around its row. */
  static final int MAX_ROW_BYTES_IN_BATCH = MAX_BATCH_BYTES - 250 * MAX_BATCH_ROWS;

  private static final List<String> USER_ID = List.of("userId", "user_id");
  private static final List<String> ANONYMOUS_ID = List.of("anonymousId", "anonymous_id");
  private static final byte[] BATCH_OPENING = "{\"batch\":".getBytes(UTF_8);

  private final String type;
  private final boolean track;
  private final Optional<String> eventName;

  SegmentEvents(String type, Optional<String> eventName) {
    this.type = type;
    this.track = type.equals("track");
    this.eventName = eventName;
  }

  String defaultPath(boolean batched) {
    return batched ? "/v1/batch" : "/v1/" + type;
  }

  void checkFields(List<String> fields, Mistakes mistakes) {
    if (track && eventName.isEmpty() && !fields.contains("event")) {
      mistakes
          .at("event")
          .add("is required for format track, unless a field named event is mapped");
    }
    if (track
        && Collections.disjoint(fields, USER_ID)
        && Collections.disjoint(fields, ANONYMOUS_ID)) {
      mistakes
          .at("format")
          .add("track needs a mapped field named userId or anonymousId, to say whose event it is");
    }
  }

  @Override
  public byte[] item(Change change, Values values, RunContext run) {
    Map<String, JsonValue> fields = new LinkedHashMap<>(change.row());
    JsonObjectBuilder event = Json.object().add("type", type);
    addIdentity(change, fields, event);
    if (track) {
      String name = eventName.orElseGet(() -> Json.text(take(fields, "event")));
      if (name.isBlank()) {
        throw new UnfitRowException(
            "The field event is null or empty, and a track event needs a name");
      }
      event.add("event", name);
    }
    String timestamp = Json.text(take(fields, "timestamp"));
    event.add("timestamp", timestamp.isEmpty() ? run.startedAt().toString() : timestamp);
    event.add("messageId", run.runId() + "-" + change.position());
    for (String name : List.of("context", "integrations")) {
      JsonObject section = takeObject(fields, name);
      if (!section.isEmpty()) {
        event.add(name, section);
      }
    }
    String section = track ? "properties" : "traits";
    fields.putAll(takeObject(fields, section));
    JsonObjectBuilder rest = Json.object();
    fields.forEach(rest::add);

    byte[] json = Json.write(event.add(section, rest).build()).getBytes(UTF_8);
    if (json.length >= MAX_EVENT_BYTES) {
      throw new UnfitRowException(
          String.format(
              Locale.ROOT,
              "The event takes %,d bytes, and the limit is 32 KB. Map fewer or shorter fields",
              json.length));
    }
    return json;
  }

  @Override
  public byte[] envelope(Values batch) {
    return new JsonBuffer(Integer.MAX_VALUE)
        .raw(BATCH_OPENING)
        .raw(batch.content())
        .raw('}')
        .toBytes();
  }

  @Override
  public int maxBytes() {
    return MAX_BATCH_BYTES;
  }

  @Override
  public Optional<String> contentType() {
    return Optional.of("application/json");
  }

  @Override
  public List<Placeholder> placeholders() {
    return List.of();
  }

  /** Segment answers 200 to an event that names nobody, and drops it. */
  private static void addIdentity(
      Change change, Map<String, JsonValue> fields, JsonObjectBuilder event) {
    Optional<String> mappedUser = takeText(fields, USER_ID);
    Optional<String> mappedAnonymous = takeText(fields, ANONYMOUS_ID);
    String user = mappedUser.orElse(mappedAnonymous.isPresent() ? "" : change.key());
    String anonymous = mappedAnonymous.orElse("");
    if (user.isBlank() && anonymous.isBlank()) {
      throw new UnfitRowException(
          "userId and anonymousId are both null or empty, and an event needs one");
    }
    if (!user.isBlank()) {
      event.add("userId", user);
    }
    if (!anonymous.isBlank()) {
      event.add("anonymousId", anonymous);
    }
  }

  private static Optional<String> takeText(Map<String, JsonValue> fields, List<String> spellings) {
    return spellings.stream()
        .filter(fields::containsKey)
        .findFirst()
        .map(name -> Json.text(take(fields, name)));
  }

  private static JsonObject takeObject(Map<String, JsonValue> fields, String name) {
    JsonValue value = take(fields, name);
    if (value instanceof JsonObject object) {
      return object;
    }
    if (!Fields.isNull(value)) {
      throw new UnfitRowException(
          "The field %s must be an object in an event. Map it under another name".formatted(name));
    }
    return JsonValue.EMPTY_JSON_OBJECT;
  }

  private static JsonValue take(Map<String, JsonValue> fields, String name) {
    JsonValue value = fields.remove(name);
    return value == null ? JsonValue.NULL : value;
  }
}
