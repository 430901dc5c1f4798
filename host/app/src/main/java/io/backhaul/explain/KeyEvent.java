package io.backhaul.explain;

import io.backhaul.json.Records.Inline;
import io.backhaul.warehouse.RowResult;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one run did about a key.
 *
 * @param changes the fields that differ from the operation before. Empty, rather than an empty
 *     list, when the values to compare are not kept
 */
public record KeyEvent(
    String runId,
    Instant startedAt,
    int position,
    @Inline RowResult result,
    Optional<List<FieldChange>> changes,
    Optional<JsonObject> row,
    String cursor) {

  /** In the field's name, dots nest. */
  public record FieldChange(String field, JsonValue before, JsonValue after) {}

  static List<FieldChange> changes(JsonObject before, JsonObject after) {
    List<FieldChange> changes = new ArrayList<>();
    compare("", before, after, changes);
    return changes;
  }

  private static void compare(
      String prefix, JsonObject before, JsonObject after, List<FieldChange> changes) {
    Set<String> names = new LinkedHashSet<>(after.keySet());
    names.addAll(before.keySet());
    for (String name : names) {
      JsonValue old = before.getOrDefault(name, JsonValue.NULL);
      JsonValue now = after.getOrDefault(name, JsonValue.NULL);
      if (old instanceof JsonObject from && now instanceof JsonObject to) {
        compare(prefix + name + ".", from, to, changes);
      } else if (!old.toString().equals(now.toString())) {
        changes.add(new FieldChange(prefix + name, old, now));
      }
    }
  }
}
