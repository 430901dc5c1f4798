package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.HttpResponseException;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/** Reads queries and bodies, and refuses whatever is not exactly what a route declares. */
final class Input {
  static final int MOST_BYTES = 1 << 20;

  private Input() {}

  static Map<String, List<String>> query(@Nullable String text) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    if (text != null) {
      try {
        UrlEncoded.decodeUtf8To(
            text,
            0,
            text.length(),
            (name, value) -> values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value),
            false,
            false,
            false);
      } catch (IllegalArgumentException | IllegalStateException e) {
        throw new BadRequestResponse("The query is not percent-encoded UTF-8. Write % as %25.");
      }
    }
    values.values().forEach(list -> list.forEach(Input::requireText));
    return values;
  }

  /** No body reads as an empty object. */
  static JsonObject body(HttpServletRequest request, int mostBytes) {
    return object(bytes(request, mostBytes));
  }

  static byte[] bytes(HttpServletRequest request, int mostBytes) {
    byte[] bytes;
    try {
      bytes = request.getInputStream().readNBytes(mostBytes + 1);
    } catch (IOException e) {
      throw new BadRequestResponse("The body did not arrive whole.");
    }
    if (bytes.length > mostBytes) {
      throw new HttpResponseException(
          413, "The body is larger than %d MiB.".formatted(mostBytes >> 20));
    }
    return bytes;
  }

  static JsonObject object(byte[] bytes) {
    JsonValue json;
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      text = text.startsWith("\uFEFF") ? text.substring(1) : text;
      json = text.isBlank() ? JsonValue.EMPTY_JSON_OBJECT : Json.parse(text);
    } catch (CharacterCodingException e) {
      throw new BadRequestResponse("The body is not UTF-8.");
    } catch (RuntimeException e) {
      throw new BadRequestResponse("The body is not valid JSON: " + e.getMessage());
    }
    if (!(json instanceof JsonObject object)) {
      throw new BadRequestResponse("Expected a JSON object as the body.");
    }
    requireTexts(object);
    return object;
  }

  static <T extends Record> T record(JsonObject body, Class<T> type) {
    Map<String, Type> parts = Records.types(type);
    refuseUnknown("key", body.keySet(), List.copyOf(parts.keySet()));
    parts.forEach((name, part) -> check(name, body.getOrDefault(name, JsonValue.NULL), part));
    return Records.read(body, type);
  }

  static void refuseUnknown(String what, Set<String> given, List<String> known) {
    for (String name : given) {
      if (!known.contains(name)) {
        throw new BadRequestResponse(
            "The %s '%.64s' is unknown. This route takes %s."
                .formatted(what, name, known.isEmpty() ? "none" : String.join(", ", known)));
      }
    }
  }

  /** Bodies are flat: flags, texts, words and lists of those. A flag that is left out is false. */
  @SuppressWarnings("unchecked")
  private static void check(String name, JsonValue value, Type type) {
    boolean absent = value.equals(JsonValue.NULL);
    if (type instanceof ParameterizedType generic) {
      Type item = generic.getActualTypeArguments()[0];
      if (generic.getRawType() == List.class) {
        if (!(value instanceof JsonArray array)) {
          throw Parameter.expected(name, "a list");
        }
        array.forEach(member -> check(name, member, item));
      } else if (!absent) {
        check(name, value, item);
      }
    } else if (type == boolean.class) {
      if (!absent && !value.equals(JsonValue.TRUE) && !value.equals(JsonValue.FALSE)) {
        throw Parameter.expected(name, "true or false");
      }
    } else if (!(value instanceof JsonString text)) {
      throw Parameter.expected(name, "a text");
    } else if (type != String.class) {
      Class<? extends Enum<?>> words = (Class<? extends Enum<?>>) type;
      if (!Schemas.wordsOf(words).contains(text.getString().toLowerCase(Locale.ROOT))) {
        throw Parameter.expected(name, "one of " + String.join(", ", Schemas.wordsOf(words)));
      }
    }
  }

  private static void requireTexts(JsonValue value) {
    if (value instanceof JsonObject object) {
      object.keySet().forEach(Input::requireText);
      object.values().forEach(Input::requireTexts);
    } else if (value instanceof JsonArray array) {
      array.forEach(Input::requireTexts);
    } else if (value instanceof JsonString text) {
      requireText(text.getString());
    }
  }

  private static void requireText(String text) {
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw new BadRequestResponse("A text in the request holds a NUL or half a surrogate pair.");
    }
  }
}
