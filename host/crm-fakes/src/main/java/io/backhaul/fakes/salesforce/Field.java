package io.backhaul.fakes.salesforce;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A field of an object, and the rules for its values.
 *
 * @param choices a picklist's values, or the objects that a reference may point to
 */
record Field(String name, String type, int length, Set<Trait> traits, List<String> choices) {
  enum Trait {
    REQUIRED,
    READ_ONLY,
    CREATE_ONLY,
    EXTERNAL_ID,
    ID_LOOKUP,
    UNIQUE,
    CASE_SENSITIVE,
    RESTRICTED
  }

  static final DateTimeFormatter INSTANT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss'.000+0000'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static Field of(String name, String type, int length, Trait... traits) {
    return new Field(name, type, length, Set.of(traits), List.of());
  }

  /** Every id that the fake gives ends in these letters. */
  static String longId(String id) {
    return id.length() == 15 ? id + "AAA" : id;
  }

  Field among(String... values) {
    return new Field(name, type, length, traits, List.of(values));
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  boolean isKey() {
    return is(Trait.EXTERNAL_ID) || is(Trait.ID_LOOKUP);
  }

  boolean isNumber() {
    return Set.of("int", "double", "currency").contains(type);
  }

  String relationship() {
    return name.replaceFirst("Id$", "").replaceFirst("__c$", "__r");
  }

  /** The value as it is stored, which is empty for null. */
  String stored(String sent) {
    String text = sent.strip();
    if (text.isEmpty()) {
      return type.equals("boolean") ? "false" : "";
    }
    try {
      return switch (type) {
        case "boolean" -> flag(text);
        case "int" -> Integer.toString(Integer.parseInt(text));
        case "double", "currency" -> number(text);
        case "date" -> LocalDate.parse(text).toString();
        case "datetime" -> instant(text);
        case "id" -> longId(text);
        case "email" -> email(text);
        case "picklist", "multipicklist" -> choice(text);
        default -> fitting(text);
      };
    } catch (NumberFormatException | DateTimeException e) {
      throw unreadable(text);
    }
  }

  JsonValue json(String stored, boolean colon) {
    if (stored.isEmpty()) {
      return JsonValue.NULL;
    }
    if (isNumber() || type.equals("boolean")) {
      return Json.parse(type.equals("double") && !stored.contains(".") ? stored + ".0" : stored);
    }
    return Json.PROVIDER.createValue(
        colon && type.equals("datetime") ? stored.replace("+0000", "+00:00") : stored);
  }

  JsonObject describe() {
    boolean reference = type.equals("reference");
    var values = Json.array();
    var parents = Json.array();
    for (String choice : choices) {
      if (reference) {
        parents.add(choice);
      } else {
        values.add(
            Json.object().add("value", choice).add("label", choice + " label").add("active", true));
      }
    }
    return Json.object()
        .add("name", name)
        .add("label", name.replace("__c", "").replace('_', ' '))
        .add("type", type)
        .add("length", isNumber() ? 0 : length)
        .add("precision", isNumber() ? length + 2 : 0)
        .add("scale", isNumber() && !type.equals("int") ? 2 : 0)
        .add("createable", !is(Trait.READ_ONLY))
        .add("updateable", !is(Trait.READ_ONLY) && !is(Trait.CREATE_ONLY))
        .add("nillable", !is(Trait.REQUIRED) && !type.equals("boolean") && !type.equals("id"))
        .add("defaultedOnCreate", Set.of("boolean", "id").contains(type) || name.equals("OwnerId"))
        .add("externalId", is(Trait.EXTERNAL_ID))
        .add("idLookup", isKey())
        .add("unique", is(Trait.UNIQUE))
        .add("caseSensitive", is(Trait.CASE_SENSITIVE))
        .add("restrictedPicklist", is(Trait.RESTRICTED))
        .add("picklistValues", values)
        .add("referenceTo", parents)
        .add(
            "relationshipName",
            reference ? Json.PROVIDER.createValue(relationship()) : JsonValue.NULL)
        .build();
  }

  private String flag(String text) {
    if (!text.matches("(?i)true|false")) {
      throw unreadable(text);
    }
    return text.toLowerCase(Locale.ROOT);
  }

  private String number(String text) {
    BigDecimal number = new BigDecimal(text).setScale(2, RoundingMode.DOWN);
    if (number.precision() - 2 > length) {
      throw new Fault(
          "NUMBER_OUTSIDE_VALID_RANGE", name + ": value outside of valid range: " + text, name);
    }
    return number.stripTrailingZeros().toPlainString();
  }

  private String instant(String text) {
    if (!text.matches(".{19}(\\.\\d{3})?(Z|[+-]\\d\\d:\\d\\d)")) {
      throw unreadable(text);
    }
    return INSTANT.format(OffsetDateTime.parse(text));
  }

  private String email(String text) {
    if (!text.matches("[^@ ]+@[^@ ]+\\.[^@ ]+")) {
      throw new Fault("INVALID_EMAIL_ADDRESS", name + ": invalid email address: " + text, name);
    }
    return fitting(text).toLowerCase(Locale.ROOT);
  }

  private String choice(String text) {
    List<String> chosen = type.equals("picklist") ? List.of(text) : List.of(text.split(";"));
    if (is(Trait.RESTRICTED) && !choices.containsAll(chosen)) {
      throw new Fault(
          "INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST",
          name + ": bad value for restricted picklist field: " + text,
          name);
    }
    return text;
  }

  private String fitting(String text) {
    if (text.length() > length) {
      throw new Fault(
          "STRING_TOO_LONG",
          "%s: data value too large (max length=%d)".formatted(name, length),
          name);
    }
    return text;
  }

  private Fault unreadable(String text) {
    return new Fault(
        "JSON_PARSER_ERROR",
        "Cannot deserialize instance of %s from %s".formatted(type, text),
        name);
  }
}
