package io.backhaul.setup;

import io.backhaul.definition.Definitions;
import io.backhaul.definition.Kind;
import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A JSON Schema of a file of definitions, in draft 7, which editors know best. It passes every
 * spelling that {@code apply} does, and leaves the rules that span keys to {@code apply}.
 */
public final class YamlSchema {
  private static final String VARIABLE = "\\$\\{[A-Za-z_][A-Za-z0-9_]*\\}";

  private YamlSchema() {}

  public static JsonObject of(Types types) {
    Types.HostKeys host = types.host();
    JsonObjectBuilder sections =
        Json.object()
            .add("sources", section(Kind.SOURCE, typed(types.sources(), host.sources())))
            .add(
                "destinations",
                section(Kind.DESTINATION, typed(types.destinations(), host.destinations())))
            .add("connections", section(Kind.CONNECTION, connection(types)))
            .add(
                "alerts", section(Kind.ALERT, group(Types.keys(Definitions.hostKeys(Kind.ALERT)))));
    return Json.object()
        .add("$schema", "http://json-schema.org/draft-07/schema#")
        .add("title", "Backhaul definitions")
        .addAll(type("object"))
        .add("properties", sections)
        .add("patternProperties", Json.object().add("^x-", true))
        .add("additionalProperties", false)
        .build();
  }

  private static JsonObjectBuilder section(Kind kind, JsonObjectBuilder definition) {
    return type("object", "null")
        .add("propertyNames", Json.object().add("pattern", "^" + kind.idPattern() + "$"))
        .add("additionalProperties", definition);
  }

  private static JsonObjectBuilder typed(List<Types.Type> types, List<Types.Key> host) {
    JsonArrayBuilder cases = Json.array().add(type("object").add("required", texts("type")));
    for (Types.Type type : types) {
      JsonObjectBuilder named = type("string").add("pattern", anyCase(List.of(type.name())));
      cases.add(
          Json.object()
              .add("if", property("type", named).add("required", texts("type")))
              .add("then", group(Stream.concat(host.stream(), type.settings().stream()).toList())));
    }
    return property("type", choice(types.stream().map(Types.Type::name).toList()))
        .add("allOf", cases);
  }

  /** A schema cannot follow {@code destination} to its type, so any type's target passes. */
  private static JsonObjectBuilder connection(Types types) {
    return group(
        types.host().connections(),
        key ->
            switch (key.name()) {
              case "target" -> anyOf(types.destinations().stream().map(it -> group(it.target())));
              case "schedule" -> anyOf(Stream.of(shape(key), choice(List.of("manual"))));
              default -> shape(key);
            });
  }

  private static JsonObjectBuilder group(List<Types.Key> keys) {
    return group(keys, YamlSchema::shape);
  }

  private static JsonObjectBuilder group(
      List<Types.Key> keys, Function<Types.Key, JsonObjectBuilder> shapes) {
    JsonObjectBuilder properties = Json.object();
    for (Types.Key key : keys) {
      JsonObjectBuilder shape = shapes.apply(key);
      JsonObjectBuilder value = key.required() ? shape : anyOf(Stream.of(shape, type("null")));
      key.fallback().ifPresent(fallback -> value.add("default", fallback));
      properties.add(key.name(), value.add("description", key.description()));
    }
    return type("object")
        .add("properties", properties)
        .add(
            "required",
            Records.toJson(keys.stream().filter(Types.Key::required).map(Types.Key::name).toList()))
        .add("additionalProperties", false);
  }

  private static JsonObjectBuilder shape(Types.Key key) {
    return switch (key.shape()) {
      case "group" -> group(key.members());
      case "choice" -> choice(key.choices());
      case "integer" ->
          orSpelled(
              type("integer")
                  .add("minimum", key.range().orElseThrow().minimum())
                  .add("maximum", key.range().orElseThrow().maximum()),
              "^\\s*[-+]?[0-9]+\\s*$");
      case "boolean" ->
          orSpelled(type("boolean"), anyCase(List.of("true", "false", "yes", "no", "on", "off")));
      case "duration" -> spelled("^\\s*[0-9]{1,6} ?([mM][sS]|[smhdSMHD])\\s*$");
      case "texts" -> anyOf(Stream.of(scalar(), type("array").add("items", scalar())));
      case "text_map" -> type("object").add("additionalProperties", scalar());
      case "json" -> Json.object();
      default -> scalar();
    };
  }

  /** Editors offer the words of the enum. */
  private static JsonObjectBuilder choice(List<String> words) {
    return orSpelled(Json.object().add("enum", Records.toJson(words)), anyCase(words));
  }

  private static JsonObjectBuilder orSpelled(JsonObjectBuilder usual, String pattern) {
    return anyOf(Stream.of(usual, spelled(pattern)));
  }

  private static JsonObjectBuilder spelled(String pattern) {
    return type("string").add("pattern", pattern + "|" + VARIABLE);
  }

  /** JSON Schema's patterns have no flags. */
  private static String anyCase(List<String> words) {
    return words.stream()
        .map(word -> word.chars().mapToObj(YamlSchema::anyCase).collect(Collectors.joining()))
        .collect(Collectors.joining("|", "^\\s*(", ")\\s*$"));
  }

  private static String anyCase(int letter) {
    String text = Character.toString(letter);
    return Character.isLetter(letter)
        ? "[" + text.toLowerCase(Locale.ROOT) + text.toUpperCase(Locale.ROOT) + "]"
        : text.replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0");
  }

  private static JsonObjectBuilder anyOf(Stream<JsonObjectBuilder> alternatives) {
    JsonArrayBuilder list = Json.array();
    alternatives.forEach(list::add);
    return Json.object().add("anyOf", list);
  }

  private static JsonObjectBuilder property(String name, JsonObjectBuilder value) {
    return Json.object().add("properties", Json.object().add(name, value));
  }

  private static JsonObjectBuilder scalar() {
    return type("string", "number", "boolean");
  }

  private static JsonObjectBuilder type(String... names) {
    return names.length == 1
        ? Json.object().add("type", names[0])
        : Json.object().add("type", texts(names));
  }

  private static JsonArrayBuilder texts(String... texts) {
    return Json.PROVIDER.createArrayBuilder(List.of(texts));
  }
}
