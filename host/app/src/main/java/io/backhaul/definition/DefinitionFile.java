package io.backhaul.definition;

import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A file of definitions as it was read, with its variables expanded and the line of each value. So
 * one process can read it and another validate it. It holds secrets.
 */
public final class DefinitionFile {
  private final String name;
  final Problems problems;
  final Node root;

  private DefinitionFile(String name, Function<Problems, Node> reader) {
    this.name = name;
    problems = new Problems(Optional.of(name));
    root = reader.apply(problems);
  }

  public static DefinitionFile read(Path file, Map<String, String> environment) {
    return new DefinitionFile(
        file.toString(),
        problems -> YamlReader.read(YamlText.of(file, problems), environment, problems));
  }

  /** Empty unless this is what {@link #toJson} writes. */
  public static Optional<DefinitionFile> fromJson(JsonObject json) {
    try {
      return Optional.of(
          new DefinitionFile(
              member(json, "name", JsonString.class).getString(),
              problems -> {
                for (JsonValue each : member(json, "mistakes", JsonArray.class)) {
                  JsonArray mistake = each.asJsonArray();
                  problems.add(mistake.getInt(0), mistake.getString(1), mistake.getString(2));
                }
                return node(member(json, "root", JsonArray.class), problems, 0);
              }));
    } catch (ClassCastException | IndexOutOfBoundsException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** With the mistakes found in reading, so that they are reported along with all others. */
  public JsonObject toJson() {
    JsonArrayBuilder mistakes = Json.array();
    for (Problem it : problems.list()) {
      mistakes.add(
          Json.array().add(it.line().orElse(Node.NO_LINE)).add(it.key()).add(it.message()));
    }
    return Json.object()
        .add("name", name)
        .add("root", json(root))
        .add("mistakes", mistakes)
        .build();
  }

  /** The line, and then the keys, the items, a scalar's type and text, or nothing. */
  private static JsonArray json(Node node) {
    JsonArrayBuilder json = Json.array().add(node.line());
    if (node instanceof Node.Scalar scalar) {
      json.add(Records.word(scalar.type())).add(scalar.text());
    } else if (node instanceof Node.Items list) {
      json.add(Records.toJson(list.items().stream().map(DefinitionFile::json).toList()));
    } else if (node instanceof Node.Entries map) {
      JsonObjectBuilder entries = Json.object();
      map.entries().forEach((key, value) -> entries.add(key, json(value)));
      json.add(entries);
    }
    return json.build();
  }

  private static Node node(JsonValue value, Problems problems, int depth) {
    JsonArray json = value.asJsonArray();
    int line = json.getInt(0);
    if (depth > Node.MAX_DEPTH) {
      throw Node.tooDeep(problems, line);
    } else if (json.size() == 1 && !problems.list().isEmpty()) {
      return new Node.Unreadable(line);
    } else if (json.get(1) instanceof JsonArray items) {
      return new Node.Items(line, items.stream().map(it -> node(it, problems, depth + 1)).toList());
    } else if (json.get(1) instanceof JsonObject keys) {
      Map<String, Node> entries = new LinkedHashMap<>();
      keys.forEach((key, member) -> entries.put(key, node(member, problems, depth + 1)));
      return new Node.Entries(line, entries);
    }
    String text = json.getString(2);
    boolean quoted = Records.constant(json.getString(1), Node.Type.class) == Node.Type.TEXT;
    return new Node.Scalar(line, quoted ? Node.Type.TEXT : Node.Type.ofUnquoted(text), text);
  }

  private static <T extends JsonValue> T member(JsonObject json, String key, Class<T> type) {
    return type.cast(json.getOrDefault(key, JsonValue.NULL));
  }
}
