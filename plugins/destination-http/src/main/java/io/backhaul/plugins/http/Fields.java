package io.backhaul.plugins.http;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads JSON values by names in which dots nest. */
final class Fields {
  private static final Pattern INDEX = Pattern.compile("[0-9]{1,9}");

  private Fields() {}

  /** JSON null if there is nothing there. A number picks from an array, and "." is the whole. */
  static JsonValue find(JsonValue within, String name) {
    if (name.equals(".")) {
      return within;
    }
    // A member's own name may hold dots, so the longest name is tried first.
    for (int end = name.length(); end > 0; end = name.lastIndexOf('.', end - 1)) {
      JsonValue member = member(within, name.substring(0, end));
      if (member != null) {
        return end == name.length() ? member : find(member, name.substring(end + 1));
      }
    }
    return JsonValue.NULL;
  }

  static boolean isNull(JsonValue value) {
    return value.getValueType() == JsonValue.ValueType.NULL;
  }

  private static @Nullable JsonValue member(JsonValue within, String name) {
    if (within instanceof JsonArray array && INDEX.matcher(name).matches()) {
      int index = Integer.parseInt(name);
      return index < array.size() ? array.get(index) : null;
    }
    return within instanceof JsonObject object ? object.get(name) : null;
  }
}
