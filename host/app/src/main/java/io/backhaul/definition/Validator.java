package io.backhaul.definition;

import io.backhaul.spi.Durations;
import io.backhaul.spi.Json;
import io.backhaul.spi.Setting;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Checks values against their declarations, the host's and the plugins' alike, and gives them the
 * JSON types that {@link io.backhaul.spi.Settings} reads. No message repeats a value, since a
 * secret may have been put under the wrong key.
 */
final class Validator {
  private Validator() {}

  /**
   * The values that pass, in the order of their declarations.
   *
   * @param failed is told each setting that is missing or wrong
   */
  static JsonObject check(Place place, List<Setting> declared, Consumer<String> failed) {
    reportUnknown(place, declared.stream().map(Setting::name).toList());
    JsonObjectBuilder values = Json.object();
    for (Setting setting : declared) {
      Place member = place.child(setting.name());
      if (setting.mandatory() && empty(member.node())) {
        member.report(("This key is required, with a value. " + setting.description()).strip());
        failed.accept(setting.name());
      } else if (!member.node().absent()) {
        value(member, setting.shape())
            .ifPresentOrElse(
                value -> values.add(setting.name(), value), () -> failed.accept(setting.name()));
      }
    }
    return values.build();
  }

  static void reportUnknown(Place place, List<String> names) {
    place
        .entries()
        .forEach(
            (name, value) -> {
              if (!names.contains(name)) {
                String key = Place.join(place.key(), name);
                place.problems().add(value.line(), key, "Unknown key. " + advice(name, names));
              }
            });
  }

  private static String advice(String name, List<String> names) {
    return name.contains("\u00a0")
        ? "It holds a no-break space (U+00A0): use plain spaces instead."
        : Spelling.suggest(name, names);
  }

  private static boolean empty(Node node) {
    return node.absent()
        || (node instanceof Node.Scalar scalar && scalar.text().isBlank())
        || (node instanceof Node.Items list && list.items().isEmpty());
  }

  private static Optional<JsonValue> value(Place place, Setting.Shape shape) {
    if (shape instanceof Setting.Group group) {
      return group(place, group);
    }
    if (shape instanceof Setting.Range range) {
      return expect(
          place,
          "a whole number from " + range.minimum() + " to " + range.maximum(),
          Optional.of(place.word())
              .filter(word -> word.matches("[-+]?[0-9]{1,18}"))
              .map(Long::parseLong)
              .filter(number -> number >= range.minimum() && number <= range.maximum())
              .map(Json.PROVIDER::createValue));
    }
    if (shape instanceof Setting.Choice choice) {
      return expect(
          place,
          "one of: " + String.join(", ", choice.words()),
          choice.words().stream()
              .filter(place.word()::equalsIgnoreCase)
              .findFirst()
              .map(Json.PROVIDER::createValue));
    }
    return switch ((Setting.Plain) shape) {
      case TEXT, SECRET -> text(place);
      case BOOLEAN -> expect(place, "true or false", flag(place.word()));
      case DURATION ->
          expect(
              place,
              "a duration with its unit, such as 500ms, 30s, 10m, 24h or 7d",
              Durations.parse(place.word()).map(valid -> Json.PROVIDER.createValue(place.word())));
      case TEXTS ->
          place.node() instanceof Node.Items list
              ? array(place, list.items(), Validator::text)
              : array(place, List.of(place.node()), Validator::text);
      case TEXT_MAP -> place.expectKeys() ? object(place, Validator::text) : Optional.empty();
      case JSON -> json(place);
    };
  }

  private static Optional<JsonValue> group(Place place, Setting.Group group) {
    if (!place.expectKeys()) {
      return Optional.empty();
    }
    boolean[] failed = {false};
    JsonObject values = check(place, group.members(), name -> failed[0] = true);
    return failed[0] ? Optional.empty() : Optional.of(values);
  }

  private static Optional<JsonValue> text(Place place) {
    return expect(
        place,
        "text. Put quotes around it if it is empty or starts with a bracket",
        place.node() instanceof Node.Scalar scalar && !scalar.absent()
            ? Optional.of(Json.PROVIDER.createValue(scalar.text()))
            : Optional.empty());
  }

  private static Optional<JsonValue> flag(String word) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> Optional.of(JsonValue.TRUE);
      case "false", "no", "off" -> Optional.of(JsonValue.FALSE);
      default -> Optional.empty();
    };
  }

  private static Optional<JsonValue> json(Place place) {
    if (place.node() instanceof Node.Scalar scalar) {
      return switch (scalar.type()) {
        case NULL -> Optional.of(JsonValue.NULL);
        case BOOLEAN -> flag(scalar.text());
        case NUMBER -> Optional.of(Json.parse(scalar.text()));
        case TEXT -> text(place);
      };
    }
    if (place.node() instanceof Node.Items list) {
      return array(place, list.items(), Validator::json);
    }
    return place.expectKeys() ? object(place, Validator::json) : Optional.empty();
  }

  private static Optional<JsonValue> array(
      Place place, List<Node> items, Function<Place, Optional<JsonValue>> each) {
    JsonArrayBuilder array = Json.array();
    for (Node item : items) {
      each.apply(new Place(place.problems(), place.key(), item)).ifPresent(array::add);
    }
    return Optional.<JsonValue>of(array.build())
        .filter(built -> built.asJsonArray().size() == items.size());
  }

  private static Optional<JsonValue> object(
      Place place, Function<Place, Optional<JsonValue>> each) {
    JsonObjectBuilder object = Json.object();
    for (String name : place.entries().keySet()) {
      each.apply(place.child(name)).ifPresent(value -> object.add(name, value));
    }
    return Optional.<JsonValue>of(object.build())
        .filter(built -> built.asJsonObject().size() == place.entries().size());
  }

  private static Optional<JsonValue> expect(Place place, String what, Optional<JsonValue> value) {
    if (value.isEmpty()) {
      place.report("Expected " + what + ".");
    }
    return value;
  }
}
