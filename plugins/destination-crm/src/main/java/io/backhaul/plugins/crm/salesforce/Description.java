package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Members;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.Json;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads what Salesforce says of an object. */
final class Description {
  private Description() {}

  static Schema read(JsonValue described) {
    List<Field> fields = new ArrayList<>();
    List<List<String>> needs = new ArrayList<>();
    Map<String, String> parents = new HashMap<>();
    for (JsonValue json : Members.list(described, "fields")) {
      Field field = field(json);
      fields.add(field);
      Map<String, String> relations = field.is(Field.Trait.WRITABLE) ? relations(json) : Map.of();
      parents.putAll(relations);
      if (Members.flag(json, "createable")
          && !Members.flag(json, "nillable")
          && !Members.flag(json, "defaultedOnCreate")
          && field.kind() != Field.Kind.BOOLEAN) {
        needs.add(Stream.concat(Stream.of(field.name()), relations.keySet().stream()).toList());
      }
    }
    return new Schema(Json.text(described, "name"), fields, needs, parents);
  }

  /** Without the type that a polymorphic relation starts with. */
  static String relationship(String relation) {
    return relation.substring(relation.indexOf(':') + 1);
  }

  /** The name of the field that holds the parent's id. */
  static String reference(String relation) {
    String name = relationship(relation);
    return name.endsWith("__r") ? name.replaceFirst("r$", "c") : name + "Id";
  }

  /** Each is spelled as in a Bulk header: with the parent's type, if there can be several. */
  private static Map<String, String> relations(JsonValue field) {
    String name = Json.text(field, "relationshipName");
    List<JsonValue> types = Members.list(field, "referenceTo");
    Map<String, String> relations = new TreeMap<>();
    if (reference(name).equals(Json.text(field, "name"))) {
      for (JsonValue type : types) {
        relations.put(types.size() > 1 ? Json.text(type) + ":" + name : name, Json.text(type));
      }
    }
    return relations;
  }

  private static Field field(JsonValue json) {
    String type = Json.text(json, "type");
    Map<String, String> options = new LinkedHashMap<>();
    for (JsonValue option : Members.list(json, "picklistValues")) {
      options.put(Json.text(option, "value"), Json.text(option, "label"));
    }
    return new Field(
        Json.text(json, "name"),
        Json.text(json, "label"),
        type,
        kind(type),
        traits(json, type),
        options);
  }

  private static Field.Kind kind(String type) {
    return switch (type) {
      case "int", "long", "double", "currency", "percent" -> Field.Kind.NUMBER;
      case "boolean" -> Field.Kind.BOOLEAN;
      case "date" -> Field.Kind.DATE;
      case "datetime" -> Field.Kind.INSTANT;
      case "picklist" -> Field.Kind.CHOICE;
      case "multipicklist" -> Field.Kind.CHOICES;
      default -> Field.Kind.TEXT;
    };
  }

  private static Set<Field.Trait> traits(JsonValue json, String type) {
    Set<Field.Trait> traits = EnumSet.of(Field.Trait.TRIMMED);
    boolean updateable = Members.flag(json, "updateable");
    if (updateable) {
      traits.add(Field.Trait.WRITABLE);
    } else if (Members.flag(json, "createable")) {
      traits.addAll(Set.of(Field.Trait.WRITABLE, Field.Trait.SET_ONCE));
    }
    if (updateable && (Members.flag(json, "nillable") || type.equals("boolean"))) {
      traits.add(Field.Trait.CLEARABLE);
    }
    if (Members.flag(json, "externalId") || Members.flag(json, "idLookup")) {
      traits.add(Field.Trait.MATCHABLE);
    }
    // Addresses are stored in lower case.
    if (type.equals("email")
        || (Members.flag(json, "unique") && !Members.flag(json, "caseSensitive"))) {
      traits.add(Field.Trait.IGNORES_CASE);
    }
    return traits;
  }
}
