package io.backhaul.plugins.crm;

import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.List;

/** Reads the members of a CRM's JSON. One that is missing, or of another type, is empty. */
public final class Members {
  private Members() {}

  public static JsonValue value(JsonValue within, String name) {
    return within instanceof JsonObject object
        ? object.getOrDefault(name, JsonValue.NULL)
        : JsonValue.NULL;
  }

  public static List<JsonValue> list(JsonValue within, String name) {
    return value(within, name) instanceof JsonArray array ? array : List.of();
  }

  public static boolean flag(JsonValue within, String name) {
    return value(within, name).equals(JsonValue.TRUE);
  }
}
