package io.backhaul.api;

import io.backhaul.json.Records;
import io.javalin.http.BadRequestResponse;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/**
 * A query parameter or a header, declared once for both its parsing and its documentation.
 *
 * @param reader gets the values given, of which there may be none
 */
record Parameter<T>(
    String name,
    boolean header,
    boolean mandatory,
    String description,
    JsonObject schema,
    Function<List<String>, T> reader) {

  static Parameter<Optional<String>> text(String name, String description) {
    return query(name, description, Schemas.typed("string"), values -> single(name, values));
  }

  /** Text that is fit to print. */
  static Parameter<Optional<String>> line(String name, int longest, String description) {
    return query(
        name,
        description,
        Schemas.typed("string").add("maxLength", longest),
        values -> {
          if (!values.stream().allMatch(value -> value.matches("\\P{Cc}{1," + longest + "}"))) {
            throw expected(name, "one line of 1 to " + longest + " characters");
          }
          return single(name, values);
        });
  }

  static Parameter<Optional<Instant>> time(String name, String description) {
    return query(
        name,
        description,
        Schemas.typed("string").add("format", "date-time"),
        values -> single(name, values).map(text -> instant(name, text)));
  }

  static Parameter<String> requiredText(String name, String description) {
    return new Parameter<>(
        name,
        false,
        true,
        description,
        Schemas.typed("string").build(),
        values -> single(name, values).orElseThrow(() -> expected(name, "a value")));
  }

  static Parameter<Optional<String>> header(String name, int longest, String description) {
    return new Parameter<>(
        name,
        true,
        false,
        description,
        Schemas.typed("string").add("maxLength", longest).build(),
        values -> {
          if (values.stream().anyMatch(value -> value.isEmpty() || value.length() > longest)) {
            throw expected(name, "1 to " + longest + " characters");
          }
          return single(name, values);
        });
  }

  static Parameter<Long> integer(
      String name, long least, long most, long fallback, String description) {
    return query(
        name,
        description,
        Schemas.typed("integer")
            .add("minimum", least)
            .add("maximum", most)
            .add("default", fallback),
        values ->
            Optional.of(single(name, values).orElse(Long.toString(fallback)).strip())
                .filter(text -> text.matches("[0-9]{1,18}"))
                .map(Long::valueOf)
                .filter(number -> number >= least && number <= most)
                .orElseThrow(
                    () -> expected(name, "a whole number from %d to %d".formatted(least, most))));
  }

  static Parameter<Boolean> flag(String name, String description) {
    return query(
        name,
        description,
        Schemas.typed("boolean").add("default", false),
        values ->
            switch (single(name, values).orElse("false").strip().toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw expected(name, "true or false");
            });
  }

  static <E extends Enum<E>> Parameter<E> choice(String name, E fallback, String description) {
    Class<E> type = fallback.getDeclaringClass();
    return query(
        name,
        description,
        Schemas.words(type).add("default", Records.word(fallback)),
        values -> single(name, values).map(word -> constant(name, word, type)).orElse(fallback));
  }

  static <E extends Enum<E>> Parameter<Optional<E>> optionalChoice(
      String name, Class<E> type, String description) {
    return query(
        name,
        description,
        Schemas.words(type),
        values -> single(name, values).map(word -> constant(name, word, type)));
  }

  /** Any number of words, in repeated parameters or separated by commas. */
  static <E extends Enum<E>> Parameter<List<E>> choices(
      String name, Class<E> type, String description) {
    return query(
        name,
        description,
        Schemas.typed("array").add("items", Schemas.words(type)),
        values ->
            values.stream()
                .flatMap(value -> Arrays.stream(value.split(",", -1)))
                .map(word -> constant(name, word, type))
                .distinct()
                .toList());
  }

  static <E extends Enum<?>> E constant(String name, String word, Class<E> type) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(word.strip()))
        .findFirst()
        .orElseThrow(() -> expected(name, "one of " + String.join(", ", Schemas.wordsOf(type))));
  }

  static BadRequestResponse expected(String name, String what) {
    return new BadRequestResponse("Expected %s for '%s'.".formatted(what, name));
  }

  private static <T> Parameter<T> query(
      String name, String description, JsonObjectBuilder schema, Function<List<String>, T> reader) {
    return new Parameter<>(name, false, false, description, schema.build(), reader);
  }

  private static Instant instant(String name, String text) {
    try {
      // The plus of an offset arrives as a space unless it was encoded.
      return Instant.ofEpochMilli(Instant.parse(text.strip().replace(' ', '+')).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      throw expected(name, "a time with its zone, such as 2027-01-04T06:00:00Z,");
    }
  }

  private static Optional<String> single(String name, List<String> values) {
    if (values.size() > 1) {
      throw expected(name, "one value only");
    }
    return values.stream().findFirst();
  }
}
