package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Field.Kind;
import io.backhaul.plugins.crm.Field.Trait;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonValue;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Discovers an account's objects and their properties. */
final class Catalog {
  /**
   * A kind of record.
   *
   * @param path as addresses spell it
   * @param aliases what else a user may call it
   */
  private record Type(
      String name, String label, String path, List<String> aliases, List<List<String>> needs) {
    boolean isCalled(String typed) {
      return Stream.concat(Stream.of(name, path), aliases.stream())
          .anyMatch(typed::equalsIgnoreCase);
    }
  }

  static final String EMAIL = "email";
  static final String CONTACTS = "contacts";

  private static final List<Type> STANDARD =
      List.of(
          new Type(CONTACTS, "Contacts", CONTACTS, List.of("contact", "0-1"), List.of()),
          new Type(
              "companies",
              "Companies",
              "companies",
              List.of("company", "0-2"),
              List.of(List.of("name", "domain"))),
          new Type(
              "deals",
              "Deals",
              "deals",
              List.of("deal", "0-3"),
              List.of(List.of("dealname"), List.of("dealstage"), List.of("pipeline"))));

  private final Api api;

  Catalog(Api api) {
    this.api = api;
  }

  List<RemoteObject> objects(Http http) {
    return types(http).stream().map(type -> new RemoteObject(type.name(), type.label())).toList();
  }

  Schema describe(String object, Http http) {
    List<Type> types = types(http);
    Type type =
        types.stream()
            .filter(it -> it.isCalled(object))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidSettingsException(
                        "object",
                        "HubSpot shows no object %s. Use one of %s. Custom objects show only with the scope crm.schemas.custom.read"
                            .formatted(
                                object,
                                types.stream().map(Type::name).collect(Collectors.joining(", ")))));
    List<Field> fields =
        Answers.results(http.send(api.get("crm/properties", type.path()))).stream()
            .filter(property -> !Members.flag(property, "archived"))
            .map(property -> field(type, property))
            .toList();
    Map<String, String> parents = new HashMap<>();
    types.forEach(parent -> parents.putIfAbsent(parent.name(), parent.path()));
    return new Schema(type.path(), fields, type.needs(), parents);
  }

  private List<Type> types(Http http) {
    Response answer = http.send(api.get("crm-object-schemas", "schemas"));
    // Most plans have no custom objects, and so no scope to list them with.
    if (answer.status() == 403) {
      return STANDARD;
    }
    return Stream.concat(
            STANDARD.stream(),
            Answers.results(answer).stream()
                .filter(schema -> !Members.flag(schema, "archived"))
                .map(Catalog::custom))
        .toList();
  }

  private static Type custom(JsonValue schema) {
    String name = Json.text(schema, "name");
    String label = Json.text(Members.value(schema, "labels"), "plural");
    String qualified = Json.text(schema, "fullyQualifiedName");
    String id = Json.text(schema, "objectTypeId");
    return new Type(
        name,
        label.isEmpty() ? name : label,
        qualified.isEmpty() ? id : qualified,
        List.of(id),
        Members.list(schema, "requiredProperties").stream()
            .map(property -> List.of(Json.text(property)))
            .toList());
  }

  private static Field field(Type type, JsonValue property) {
    String name = Json.text(property, "name");
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (!Members.flag(property, "calculated")
        && !Members.flag(Members.value(property, "modificationMetadata"), "readOnlyValue")) {
      traits.add(Trait.WRITABLE);
      if (type.needs().stream().noneMatch(oneOf -> oneOf.contains(name))) {
        traits.add(Trait.CLEARABLE);
      }
      if (type.path().equals(CONTACTS) && name.equals(EMAIL)) {
        traits.addAll(List.of(Trait.MATCHABLE, Trait.IGNORES_CASE));
      } else if (Members.flag(property, "hasUniqueValue")) {
        traits.add(Trait.MATCHABLE);
      }
    }
    Map<String, String> options = new LinkedHashMap<>();
    for (JsonValue option : Members.list(property, "options")) {
      options.put(Json.text(option, "value"), Json.text(option, "label"));
    }
    String own = Json.text(property, "type");
    Kind kind = kind(own, Json.text(property, "fieldType"));
    return new Field(name, Json.text(property, "label"), own, kind, traits, options);
  }

  private static Kind kind(String type, String control) {
    return switch (type) {
      case "number" -> Kind.NUMBER;
      case "bool" -> Kind.BOOLEAN;
      case "date" -> Kind.DATE;
      case "datetime" -> Kind.INSTANT;
      case "enumeration" ->
          switch (control) {
            case "checkbox" -> Kind.CHOICES;
            case "booleancheckbox" -> Kind.BOOLEAN;
            default -> Kind.CHOICE;
          };
      default -> Kind.TEXT;
    };
  }
}
