package io.backhaul.fakes.salesforce;

import static io.backhaul.fakes.salesforce.Field.Trait.CASE_SENSITIVE;
import static io.backhaul.fakes.salesforce.Field.Trait.CREATE_ONLY;
import static io.backhaul.fakes.salesforce.Field.Trait.EXTERNAL_ID;
import static io.backhaul.fakes.salesforce.Field.Trait.ID_LOOKUP;
import static io.backhaul.fakes.salesforce.Field.Trait.READ_ONLY;
import static io.backhaul.fakes.salesforce.Field.Trait.REQUIRED;
import static io.backhaul.fakes.salesforce.Field.Trait.RESTRICTED;
import static io.backhaul.fakes.salesforce.Field.Trait.UNIQUE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An object and its records, indexed by each key. A record leaves out its null fields. */
final class Table {
  final String name;
  final String prefix;
  final Map<String, Field> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  final Map<String, Map<String, String>> records = new LinkedHashMap<>();
  private final Map<String, List<Map<String, String>>> index = new HashMap<>();

  private Table(String name, String prefix, Field... own) {
    this.name = name;
    this.prefix = prefix;
    Stream.concat(
            Stream.of(own),
            Stream.of(
                Field.of("Id", "id", 18, READ_ONLY, ID_LOOKUP),
                Field.of("CreatedById", "reference", 18, READ_ONLY).among("User"),
                Field.of("CreatedDate", "datetime", 0, READ_ONLY),
                Field.of("External_Id__c", "string", 255, EXTERNAL_ID, UNIQUE)))
        .forEach(field -> fields.put(field.name(), field));
  }

  static List<Table> standard() {
    Field owner = Field.of("OwnerId", "reference", 18, REQUIRED).among("User");
    Field email = Field.of("Email", "email", 80, ID_LOOKUP);
    Field lastName = Field.of("LastName", "string", 80, REQUIRED);
    return List.of(
        new Table("User", "005", email),
        new Table("Account", "001", owner, Field.of("Name", "string", 255, REQUIRED)),
        new Table("Lead", "00Q", owner.among("Group", "User"), email, lastName),
        new Table("Group", "00G"),
        new Table(
            "Contact",
            "003",
            owner,
            email,
            lastName,
            Field.of("FirstName", "string", 40),
            Field.of("Name", "string", 121, READ_ONLY),
            Field.of("Phone", "phone", 40),
            Field.of("Description", "textarea", 32_000),
            Field.of("Birthdate", "date", 0),
            Field.of("AccountId", "reference", 18).among("Account"),
            Field.of("LeadSource", "picklist", 255).among("Web", "Partner"),
            Field.of("Code__c", "string", 40, EXTERNAL_ID, UNIQUE, CASE_SENSITIVE),
            Field.of("Legacy_Id__c", "string", 40, EXTERNAL_ID),
            Field.of("Number__c", "double", 16, EXTERNAL_ID, UNIQUE),
            Field.of("Origin__c", "string", 40, CREATE_ONLY),
            Field.of("Score__c", "double", 6),
            Field.of("Seats__c", "int", 8),
            Field.of("Vip__c", "boolean", 0),
            Field.of("Seen_At__c", "datetime", 0),
            Field.of("Plan__c", "picklist", 255, RESTRICTED).among("Free", "Pro", "Team"),
            Field.of("Tags__c", "multipicklist", 4_099, RESTRICTED).among("A", "B", "C")),
        new Table(
            "Wide__c",
            "a00",
            IntStream.rangeClosed(1, 200)
                .mapToObj(n -> Field.of("F" + n + "__c", "string", 255))
                .toArray(Field[]::new)));
  }

  Field field(String field) {
    Field found = fields.get(field);
    if (found == null) {
      throw new Fault(
          "INVALID_FIELD", "No such column '%s' on sobject of type %s".formatted(field, name));
    }
    return found;
  }

  /** As a query compares, which ignores case unless the field says otherwise. */
  List<Map<String, String>> find(Field key, String value) {
    return index.getOrDefault(entry(key, value), List.of());
  }

  /** As an upsert compares, which ignores case only in a unique field. */
  List<Map<String, String>> match(Field key, String value) {
    return find(key, value).stream()
        .filter(it -> key.is(UNIQUE) || value.equals(it.get(key.name())))
        .toList();
  }

  void put(String id, Map<String, String> record) {
    keys(records.getOrDefault(id, Map.of())).forEach(key -> unindex(key, id));
    records.put(id, record);
    keys(record).forEach(key -> index.computeIfAbsent(key, it -> new ArrayList<>(1)).add(record));
  }

  void remove(String id) {
    keys(records.getOrDefault(id, Map.of())).forEach(key -> unindex(key, id));
    records.remove(id);
  }

  private void unindex(String key, String id) {
    index.computeIfPresent(
        key,
        (unused, found) -> {
          found.removeIf(it -> id.equals(it.get("Id")));
          return found.isEmpty() ? null : found;
        });
  }

  private Stream<String> keys(Map<String, String> record) {
    return record.entrySet().stream()
        .filter(it -> field(it.getKey()).isKey())
        .map(it -> entry(field(it.getKey()), it.getValue()));
  }

  private static String entry(Field key, String value) {
    return key.name() + " " + (key.is(CASE_SENSITIVE) ? value : value.toLowerCase(Locale.ROOT));
  }
}
