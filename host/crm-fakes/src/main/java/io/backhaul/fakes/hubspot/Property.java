package io.backhaul.fakes.hubspot;

import io.backhaul.spi.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A property's definition.
 *
 * @param options the values of an enumeration, each with its label
 */
public record Property(
    String name,
    String type,
    String fieldType,
    boolean unique,
    boolean readOnly,
    Map<String, String> options) {

  public static Property of(String name, String type) {
    String control =
        switch (type) {
          case "string" -> "text";
          case "bool" -> "booleancheckbox";
          case "datetime" -> "date";
          default -> type;
        };
    return new Property(name, type, control, false, false, Map.of());
  }

  public static Property unique(String name) {
    return new Property(name, "string", "text", true, false, Map.of());
  }

  static Property readOnly(String name, String type) {
    return new Property(name, type, of(name, type).fieldType(), false, true, Map.of());
  }

  /** Each label is its value in capitals, with spaces for underscores. */
  public static Property choice(String name, String fieldType, String... values) {
    Map<String, String> options = new LinkedHashMap<>();
    for (String value : values) {
      options.put(value, value.toUpperCase(Locale.ROOT).replace('_', ' '));
    }
    return new Property(name, "enumeration", fieldType, false, false, options);
  }

  JsonObject json() {
    JsonArrayBuilder choices = Json.array();
    options.forEach(
        (value, label) ->
            choices.add(
                Json.object().add("value", value).add("label", label).add("hidden", false)));
    return Json.object()
        .add("name", name)
        .add("label", name.replace('_', ' '))
        .add("description", "")
        .add("groupName", "information")
        .add("type", type)
        .add("fieldType", fieldType)
        .add("options", choices)
        .add("hasUniqueValue", unique)
        .add("calculated", false)
        .add("archived", false)
        .add(
            "modificationMetadata",
            Json.object()
                .add("readOnlyValue", readOnly)
                .add("readOnlyDefinition", false)
                .add("archivable", true))
        .build();
  }

  /** What is stored when this is sent over the old value. */
  String accept(String sent, String old) {
    if (readOnly) {
      throw RefusalException.invalid("READ_ONLY_VALUE", name, name + " is read only");
    }
    if (sent.isEmpty()) {
      return sent;
    }
    return switch (type) {
      case "number" -> require(sent.matches("-?[0-9]+(\\.[0-9]+)?"), "INVALID_INTEGER", sent);
      case "bool" -> require(sent.matches("true|false"), "INVALID_OPTION", sent);
      case "date", "datetime" -> time(sent);
      case "enumeration" -> chosen(sent, old);
      default ->
          name.equals("email")
              ? require(sent.matches("[^@\\s]+@[^@\\s]+\\.[^@\\s]+"), "INVALID_EMAIL", sent)
              : require(sent.length() <= 65_536, "INVALID_LENGTH", sent);
    };
  }

  private String time(String sent) {
    boolean date = type.equals("date");
    try {
      if (!sent.matches("[0-9]{1,15}")) {
        require(date || sent.endsWith("Z"), "INVALID_DATE", sent);
        return date ? LocalDate.parse(sent).toString() : Instant.parse(sent).toString();
      }
      Instant at = Instant.ofEpochMilli(Long.parseLong(sent));
      require(!date || at.equals(at.truncatedTo(ChronoUnit.DAYS)), "INVALID_DATE", sent);
      return date ? LocalDate.ofInstant(at, ZoneOffset.UTC).toString() : at.toString();
    } catch (DateTimeParseException notIso) {
      return require(false, "INVALID_DATE", sent);
    }
  }

  private String chosen(String sent, String old) {
    if (fieldType.equals("checkbox")) {
      String all = sent.startsWith(";") ? (old + sent).replaceFirst("^;", "") : sent;
      require(options.keySet().containsAll(List.of(all.split(";", -1))), "INVALID_OPTION", sent);
      return all;
    }
    require(options.containsKey(sent), "INVALID_OPTION", sent);
    List<String> order = List.copyOf(options.keySet());
    return name.equals("lifecyclestage") && order.indexOf(sent) < order.indexOf(old) ? old : sent;
  }

  private String require(boolean valid, String code, String sent) {
    if (!valid) {
      String shown = sent.substring(0, Math.min(sent.length(), 100));
      throw RefusalException.invalid(code, name, shown + " is not a valid value for " + name);
    }
    return sent;
  }
}
