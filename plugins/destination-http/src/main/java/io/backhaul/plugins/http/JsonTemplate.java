package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.source.JsonBuffer;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A JSON structure whose strings may hold placeholders, compiled to runs of bytes between them. */
final class JsonTemplate {
  private final List<byte[]> fixed = new ArrayList<>();
  private final List<Template> slots = new ArrayList<>();

  JsonTemplate(JsonValue structure, Mistakes mistakes) {
    JsonBuffer pending = buffer();
    compile(structure, pending, mistakes);
    fixed.add(pending.toBytes());
  }

  List<Placeholder> placeholders() {
    return slots.stream().flatMap(slot -> slot.placeholders().stream()).toList();
  }

  byte[] fill(Values values) {
    JsonBuffer out = buffer().raw(fixed.get(0));
    for (int at = 0; at < slots.size(); at++) {
      Template slot = slots.get(at);
      if (slot.isOnePlaceholder()) {
        values.writeJson(slot.placeholders().get(0), out);
      } else {
        out.string(slot.fill(values::text));
      }
      out.raw(fixed.get(at + 1));
    }
    return out.toBytes();
  }

  private void compile(JsonValue value, JsonBuffer pending, Mistakes mistakes) {
    if (value instanceof JsonObject object) {
      String separator = "";
      pending.raw('{');
      for (Map.Entry<String, JsonValue> member : object.entrySet()) {
        Mistakes within = mistakes.at(member.getKey());
        if (member.getKey().contains("{{")) {
          within.add("a placeholder can be a value, but not a name");
        }
        pending.raw(separator).string(member.getKey()).raw(':');
        compile(member.getValue(), pending, within);
        separator = ",";
      }
      pending.raw('}');
    } else if (value instanceof JsonArray array) {
      pending.raw('[');
      for (int at = 0; at < array.size(); at++) {
        compile(array.get(at), pending.raw(at == 0 ? "" : ","), mistakes.at(at));
      }
      pending.raw(']');
    } else if (value instanceof JsonString string && string.getString().contains("{{")) {
      fixed.add(pending.toBytes());
      pending.truncate(0);
      slots.add(Template.parse(string.getString(), mistakes));
    } else {
      pending.raw(Json.write(value).getBytes(UTF_8));
    }
  }

  /** The host has already bounded the rows and the batch. */
  private static JsonBuffer buffer() {
    return new JsonBuffer(Integer.MAX_VALUE);
  }
}
