package io.backhaul.plugins.crm;

import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonStructure;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns a row's values into what their fields take, as {@link Write} describes. */
final class Conversion {
  private static final Pattern NUMBER =
      Pattern.compile(
          "[+-]?([0-9]{1,400}(\\.[0-9]{0,400})?|\\.[0-9]{1,400})([eE][+-]?[0-9]{1,3})?");
  private static final int MAX_SHOWN = 60;

  /** A date, then perhaps a time, then perhaps an offset. What is missing is midnight and UTC. */
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[XXX][X]")
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Conversion() {}

  /**
   * Converts one value.
   *
   * @param name what a message calls the field
   * @throws UnfitValueException if the field cannot take it
   */
  static JsonValue convert(String name, Field field, JsonValue value) {
    String text = Json.text(value);
    if (field.kind() == Field.Kind.TEXT ? text.isEmpty() : text.isBlank()) {
      return JsonValue.NULL;
    }
    return switch (field.kind()) {
      case TEXT -> string(text);
      case NUMBER -> number(name, text.strip());
      case BOOLEAN -> flag(name, text.strip());
      case DATE ->
          string(moment(name, text, "a date, such as 2027-01-31").toLocalDate().toString());
      case INSTANT ->
          string(
              moment(name, text, "a time, such as 2027-01-31T09:30:00Z")
                  .toInstant()
                  .truncatedTo(ChronoUnit.MILLIS)
                  .toString());
      case CHOICE -> string(option(name, field, value));
      case CHOICES -> options(name, field, value);
    };
  }

  private static JsonValue number(String name, String text) {
    if (!NUMBER.matcher(text).matches()) {
      throw unfit(name, "a number", text);
    }
    // Parsed again, as only a parsed number prints without an exponent.
    return Json.parse(new BigDecimal(text).toPlainString());
  }

  private static JsonValue flag(String name, String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> JsonValue.TRUE;
      case "false", "f", "no", "n", "0" -> JsonValue.FALSE;
      default -> throw unfit(name, "true or false", text);
    };
  }

  private static OffsetDateTime moment(String name, String text, String expected) {
    try {
      OffsetDateTime moment = OffsetDateTime.parse(text.strip().replace(' ', 'T'), MOMENT);
      if (moment.getYear() < 1 || moment.getYear() > 9999) {
        throw unfit(name, expected, text);
      }
      return moment;
    } catch (DateTimeParseException notIso) {
      throw unfit(name, expected, text);
    }
  }

  /** What matches no option is left for the CRM to judge, as its list may be open or newer. */
  private static String option(String name, Field field, JsonValue value) {
    if (value instanceof JsonStructure) {
      throw unfit(name, "one of its options", Json.text(value));
    }
    String text = Json.text(value).strip();
    Map<String, String> options = field.options();
    if (options.containsKey(text)) {
      return text;
    }
    List<String> alike = options.keySet().stream().filter(text::equalsIgnoreCase).toList();
    if (alike.isEmpty()) {
      alike =
          options.keySet().stream().filter(it -> text.equalsIgnoreCase(options.get(it))).toList();
    }
    return alike.size() == 1 ? alike.get(0) : text;
  }

  private static JsonValue options(String name, Field field, JsonValue value) {
    if (value instanceof JsonObject) {
      throw unfit(name, "a list of its options", Json.text(value));
    }
    List<JsonValue> items =
        value instanceof JsonArray array
            ? array
            : Arrays.stream(Json.text(value).split(";")).map(Conversion::string).toList();
    Set<String> chosen = new LinkedHashSet<>();
    for (JsonValue item : items) {
      String option = option(name, field, item);
      if (option.contains(";")) {
        throw unfit(name, "options without a semicolon", option);
      }
      chosen.add(option);
    }
    // A leading semicolon would make HubSpot add to the old values.
    chosen.remove("");
    return chosen.isEmpty() ? JsonValue.NULL : string(String.join(";", chosen));
  }

  private static JsonValue string(String text) {
    return Json.PROVIDER.createValue(text);
  }

  private static UnfitValueException unfit(String name, String expected, String text) {
    String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
    return new UnfitValueException(
        "The field %s takes %s, but the value is '%s'".formatted(name, expected, shown));
  }
}
