package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Percent;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import java.util.StringJoiner;

/** Writes an object as a form, with nested values in bracket notation: a[b][0]=c. */
final class Form {
  static final String CONTENT_TYPE = "application/x-www-form-urlencoded";

  /** Each value repeats the names around it, so a form can be far larger than its row. */
  private static final int MAX_BYTES = 32 << 20;

  private Form() {}

  static byte[] encode(JsonObject fields) {
    StringJoiner form = new StringJoiner("&");
    fields.forEach((name, value) -> add(name, value, form));
    return form.toString().getBytes(UTF_8);
  }

  private static void add(String name, JsonValue value, StringJoiner form) {
    if (value instanceof JsonObject object && !object.isEmpty()) {
      object.forEach(
          (member, inner) -> {
            if (member.isEmpty() || member.contains("[") || member.contains("]")) {
              throw new UnfitRowException(
                  "The field %s has a member whose name is empty or holds a bracket, which a form cannot carry"
                      .formatted(name));
            }
            add(name + "[" + member + "]", inner, form);
          });
    } else if (value instanceof JsonArray array && !array.isEmpty()) {
      for (int at = 0; at < array.size(); at++) {
        add(name + "[" + at + "]", array.get(at), form);
      }
    } else {
      String text = value instanceof JsonStructure ? "" : Json.text(value);
      if (form.add(Percent.encode(name) + "=" + Percent.encode(text)).length() > MAX_BYTES) {
        throw new UnfitRowException("As a form, the row is larger than 32 MB");
      }
    }
  }
}
