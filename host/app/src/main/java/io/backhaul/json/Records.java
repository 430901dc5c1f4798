package io.backhaul.json;

import static java.util.Objects.requireNonNull;

import io.backhaul.spi.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Records as JSON objects with snake_case names and lower-case enum words. An empty Optional is
 * null. Stored records are part of the format: a new component must be an Optional.
 */
public final class Records {
  /** Marks a component that is a record, whose own members stand in its place. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.RECORD_COMPONENT)
  public @interface Inline {}

  private record Part(String name, Type type, Method accessor, boolean inline) {}

  private record Shape(Constructor<?> constructor, List<Part> parts) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return shape(type);
        }
      };

  private Records() {}

  public static String write(Record value) {
    return Json.write(toJson(value));
  }

  public static <T extends Record> T read(String json, Class<T> type) {
    return read(Json.parse(json), type);
  }

  public static <T extends Record> T read(JsonValue json, Class<T> type) {
    return type.cast(fromJson(json, type));
  }

  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public static <E extends Enum<E>> E constant(String word, Class<E> type) {
    return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
  }

  /** The JSON names of a record's components, with their types. */
  public static Map<String, Type> types(Class<?> type) {
    Map<String, Type> types = new LinkedHashMap<>();
    for (Part part : SHAPES.get(type).parts()) {
      types.putAll(
          part.inline() ? types((Class<?>) part.type()) : Map.of(part.name(), part.type()));
    }
    return types;
  }

  public static JsonValue toJson(Object value) {
    if (value instanceof JsonValue json) {
      return json;
    } else if (value instanceof Optional<?> optional) {
      return optional.map(Records::toJson).orElse(JsonValue.NULL);
    } else if (value instanceof Boolean flag) {
      return flag ? JsonValue.TRUE : JsonValue.FALSE;
    } else if (value instanceof Number number) {
      return Json.PROVIDER.createValue(number);
    } else if (value instanceof Enum<?> constant) {
      return Json.PROVIDER.createValue(word(constant));
    } else if (value instanceof List<?> list) {
      JsonArrayBuilder array = Json.array();
      list.forEach(item -> array.add(toJson(item)));
      return array.build();
    } else if (value instanceof Map<?, ?> map) {
      JsonObjectBuilder object = Json.object();
      map.forEach((key, item) -> object.add(key.toString(), toJson(item)));
      return object.build();
    } else if (value instanceof Record) {
      JsonObjectBuilder object = Json.object();
      for (Part part : SHAPES.get(value.getClass()).parts()) {
        JsonValue member = toJson(reflect(() -> part.accessor().invoke(value)));
        if (part.inline()) {
          member.asJsonObject().forEach(object::add);
        } else {
          object.add(part.name(), member);
        }
      }
      return object.build();
    }
    return Json.PROVIDER.createValue(value.toString());
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Object fromJson(JsonValue json, Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Type item = arguments[arguments.length - 1];
      if (generic.getRawType() == Optional.class) {
        return JsonValue.NULL.equals(json) ? Optional.empty() : Optional.of(fromJson(json, item));
      } else if (generic.getRawType() == List.class) {
        return json.asJsonArray().stream().map(value -> fromJson(value, item)).toList();
      }
      Map<String, Object> map = new LinkedHashMap<>();
      json.asJsonObject().forEach((key, value) -> map.put(key, fromJson(value, item)));
      return map;
    }
    Class plain = (Class) type;
    if (plain.isRecord()) {
      Shape shape = SHAPES.get(plain);
      JsonObject object = json.asJsonObject();
      Object[] values =
          shape.parts().stream()
              .map(
                  part ->
                      fromJson(
                          part.inline() ? object : object.getOrDefault(part.name(), JsonValue.NULL),
                          part.type()))
              .toArray();
      return reflect(() -> shape.constructor().newInstance(values));
    } else if (plain == int.class || plain == Integer.class) {
      return Integer.valueOf(((JsonNumber) json).toString());
    } else if (plain == long.class || plain == Long.class) {
      return Long.valueOf(((JsonNumber) json).toString());
    } else if (plain == double.class) {
      return ((JsonNumber) json).doubleValue();
    } else if (plain == boolean.class || plain == Boolean.class) {
      return JsonValue.TRUE.equals(json);
    }
    String text = ((JsonString) json).getString();
    if (plain.isEnum()) {
      return constant(text, plain);
    }
    return plain == Instant.class ? Instant.parse(text) : text;
  }

  private static Shape shape(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types =
        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
    Constructor<?> constructor = reflect(() -> type.getDeclaredConstructor(types));
    constructor.setAccessible(true);
    return new Shape(constructor, Arrays.stream(components).map(Records::part).toList());
  }

  private static Part part(RecordComponent component) {
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    String name = component.getName().replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    return new Part(
        name, component.getGenericType(), accessor, component.isAnnotationPresent(Inline.class));
  }

  private interface Reflection<T> {
    T get() throws ReflectiveOperationException;
  }

  private static <T> T reflect(Reflection<T> call) {
    try {
      return requireNonNull(call.get());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
