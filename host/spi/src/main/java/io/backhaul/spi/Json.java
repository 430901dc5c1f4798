package io.backhaul.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonBuilderFactory;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.JsonWriter;
import jakarta.json.JsonWriterFactory;
import jakarta.json.spi.JsonProvider;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Map;

/**
 * JSON-P with its provider looked up once, and a parser that keeps each number's digits: the
 * standard reader would write 0.00000001 back as 1E-8.
 */
public final class Json {
  /** The deepest nesting that {@link #parse} reads. */
  public static final int MAX_DEPTH = 500;

  public static final JsonProvider PROVIDER = JsonProvider.provider();

  private static final JsonBuilderFactory BUILDERS = PROVIDER.createBuilderFactory(Map.of());

  /** Parsson's default of 15 million characters is less than a row. Callers bound their input. */
  private static final JsonParserFactory PARSERS =
      PROVIDER.createParserFactory(
          Map.of("org.eclipse.parsson.maxParsingLimit", Integer.MAX_VALUE));

  private static final JsonWriterFactory WRITERS = PROVIDER.createWriterFactory(Map.of());

  private Json() {}

  public static JsonObjectBuilder object() {
    return BUILDERS.createObjectBuilder();
  }

  public static JsonArrayBuilder array() {
    return BUILDERS.createArrayBuilder();
  }

  /** Compact JSON text. */
  public static String write(JsonValue value) {
    StringWriter text = new StringWriter();
    try (JsonWriter writer = WRITERS.createWriter(text)) {
      writer.write(value);
    }
    return text.toString();
  }

  /** A string's characters, nothing for null, and the JSON of anything else. */
  public static String text(JsonValue value) {
    return switch (value.getValueType()) {
      case STRING -> ((JsonString) value).getString();
      case NULL -> "";
      case OBJECT, ARRAY -> write(value);
      default -> value.toString();
    };
  }

  /** The {@link #text} of a member. Empty if there is none, or this is no object. */
  public static String text(JsonValue within, String name) {
    return within instanceof JsonObject object
        ? text(object.getOrDefault(name, JsonValue.NULL))
        : "";
  }

  /** Reads UTF-8, and fails as {@link #parse(String)} does. */
  public static JsonValue parse(byte[] json) {
    return parse(new String(json, UTF_8));
  }

  /**
   * Reads one value.
   *
   * @throws JsonException if the text is not exactly one JSON value, or is nested too deeply
   */
  public static JsonValue parse(String json) {
    try (JsonParser parser = PARSERS.createParser(new StringReader(json))) {
      JsonValue value = read(parser, parser.next(), 0);
      if (parser.hasNext()) {
        throw new JsonException("More text follows the JSON value");
      }
      return value;
    }
  }

  private static JsonValue read(JsonParser parser, JsonParser.Event event, int depth) {
    if (depth > MAX_DEPTH) {
      throw new JsonException("JSON is nested more than " + MAX_DEPTH + " levels deep");
    }
    return switch (event) {
      case START_OBJECT -> {
        JsonObjectBuilder object = object();
        while (parser.next() != JsonParser.Event.END_OBJECT) {
          object.add(parser.getString(), read(parser, parser.next(), depth + 1));
        }
        yield object.build();
      }
      case START_ARRAY -> {
        JsonArrayBuilder array = array();
        for (var next = parser.next(); next != JsonParser.Event.END_ARRAY; next = parser.next()) {
          array.add(read(parser, next, depth + 1));
        }
        yield array.build();
      }
      case VALUE_NUMBER -> new ExactNumber(parser.getString());
      default -> parser.getValue();
    };
  }
}
