package io.backhaul.api;

import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.backhaul.spi.Setting;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Derives JSON schemas from records and settings, and collects the named ones. */
final class Schemas {
  /** A schema, which may refer to named ones. */
  interface Shape {
    JsonObjectBuilder in(Schemas schemas);
  }

  static final Shape TEXT = schemas -> typed("string");
  static final Shape OBJECT = schemas -> typed("object");

  private final Map<Class<?>, String> names = new HashMap<>();
  private final Map<String, JsonObject> named = new TreeMap<>();

  static Shape of(Type type) {
    return schemas -> schemas.derive(type);
  }

  static Shape page(Shape item) {
    return schemas ->
        typed("object")
            .add("required", texts(List.of("items", "next")))
            .add(
                "properties",
                Json.object()
                    .add("items", typed("array").add("items", item.in(schemas)))
                    .add("next", nullable(typed("string"))));
  }

  /** A definition has its plugin's keys besides these. */
  static Shape definition(String name, List<Setting> settings) {
    return schemas -> {
      schemas.named.put(name, group(settings).build());
      return reference(name);
    };
  }

  static JsonObjectBuilder typed(String type) {
    return Json.object().add("type", type);
  }

  static JsonObjectBuilder words(Class<? extends Enum<?>> type) {
    return typed("string").add("enum", texts(wordsOf(type)));
  }

  static List<String> wordsOf(Class<? extends Enum<?>> type) {
    return Arrays.stream(type.getEnumConstants()).map(Records::word).toList();
  }

  JsonValue named() {
    return Records.toJson(named);
  }

  @SuppressWarnings("unchecked")
  private JsonObjectBuilder derive(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      JsonObjectBuilder item = derive(arguments[arguments.length - 1]);
      if (generic.getRawType() == Optional.class) {
        return nullable(item);
      }
      return generic.getRawType() == List.class
          ? typed("array").add("items", item)
          : typed("object").add("additionalProperties", item);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      return reference(names.containsKey(plain) ? names.get(plain) : name(plain));
    } else if (plain.isEnum()) {
      return words((Class<? extends Enum<?>>) plain);
    } else if (JsonValue.class.isAssignableFrom(plain)) {
      return plain == JsonObject.class ? typed("object") : Json.object();
    }
    return switch (plain.getSimpleName()) {
      case "boolean", "Boolean" -> typed("boolean");
      case "int", "Integer", "long", "Long" -> typed("integer").add("format", "int64");
      case "double", "Double", "BigDecimal" -> typed("number");
      case "Instant" -> typed("string").add("format", "date-time");
      default -> typed("string");
    };
  }

  private String name(Class<?> type) {
    String simple = type.getSimpleName();
    String name = names.containsValue(simple) ? type.getName().replace('$', '.') : simple;
    names.put(type, name);
    JsonObjectBuilder properties = Json.object();
    List<String> required = new ArrayList<>();
    Records.types(type)
        .forEach(
            (key, part) -> {
              // A flag that is left out is false, and an example request should show it so.
              properties.add(
                  key, part == boolean.class ? derive(part).add("default", false) : derive(part));
              boolean optional =
                  part instanceof ParameterizedType it && it.getRawType() == Optional.class;
              if (!optional && part != boolean.class) {
                required.add(key);
              }
            });
    named.put(
        name,
        typed("object").add("required", texts(required)).add("properties", properties).build());
    return name;
  }

  private static JsonObjectBuilder group(List<Setting> settings) {
    JsonObjectBuilder properties = Json.object();
    for (Setting setting : settings) {
      JsonObjectBuilder schema = setting(setting.shape()).add("description", setting.description());
      setting.fallback().ifPresent(value -> schema.add("default", value));
      properties.add(setting.name(), schema);
    }
    return typed("object")
        .add(
            "required",
            texts(settings.stream().filter(Setting::mandatory).map(Setting::name).toList()))
        .add("properties", properties);
  }

  private static JsonObjectBuilder setting(Setting.Shape shape) {
    if (shape instanceof Setting.Group group) {
      return group(group.members());
    } else if (shape instanceof Setting.Range range) {
      return typed("integer").add("minimum", range.minimum()).add("maximum", range.maximum());
    } else if (shape instanceof Setting.Choice choice) {
      return typed("string").add("enum", texts(choice.words()));
    }
    return switch ((Setting.Plain) shape) {
      case TEXT, SECRET, DURATION -> typed("string");
      case BOOLEAN -> typed("boolean");
      case TEXTS -> either(typed("string"), typed("array").add("items", typed("string")));
      case TEXT_MAP -> typed("object").add("additionalProperties", typed("string"));
      case JSON -> Json.object();
    };
  }

  private static JsonObjectBuilder nullable(JsonObjectBuilder schema) {
    return either(schema, typed("null"));
  }

  private static JsonObjectBuilder either(JsonObjectBuilder one, JsonObjectBuilder other) {
    return Json.object().add("anyOf", Json.array().add(one).add(other));
  }

  private static JsonObjectBuilder reference(String name) {
    return Json.object().add("$ref", "#/components/schemas/" + name);
  }

  private static JsonValue texts(List<String> texts) {
    return Records.toJson(texts);
  }
}
