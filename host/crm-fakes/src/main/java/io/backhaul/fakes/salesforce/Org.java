package io.backhaul.fakes.salesforce;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The records, and the rules that every API applies to a write. Values are text by field name,
 * where an empty one is null and a parent's key is named as in a Bulk header.
 */
final class Org {
  static final String USER = "005000000000001AAA";
  static final String OTHER_USER = "005000000000002AAA";

  /** What became of one record. */
  record Result(String id, boolean created, Optional<Fault> fault) {
    static Result failed(Fault fault) {
      return new Result("", false, Optional.of(fault));
    }
  }

  final List<Table> tables = Table.standard();
  final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  final Clock clock;
  Function<Map<String, String>, Optional<FakeSalesforce.Refusal>> rule = it -> Optional.empty();
  private final Set<String> deleted = new HashSet<>();
  private long serial = 100;

  Org(Clock clock) {
    this.clock = clock;
  }

  Table table(String name) {
    return tables.stream()
        .filter(it -> it.name.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(Fault::notFound);
  }

  String newId(String prefix) {
    return String.format(Locale.ROOT, "%s%012dAAA", prefix, ++serial);
  }

  String seed(Table table, Map<String, String> values) {
    Map<String, String> record = blank(table, OTHER_USER, Instant.parse("2020-01-01T00:00:00Z"));
    record.putAll(values);
    table.put(id(record), record);
    return id(record);
  }

  /** The values of the key that more than one of these rows has. */
  static Set<String> repeated(Field key, List<Map<String, String>> rows) {
    Set<String> seen = new HashSet<>();
    Set<String> repeated = new HashSet<>();
    rows.stream().map(it -> keyOf(key, it)).filter(it -> !seen.add(it)).forEach(repeated::add);
    return repeated;
  }

  Result upsert(
      Table table, Field key, Map<String, String> values, Set<String> repeated, boolean assign) {
    try {
      String value = key.stored(values.getOrDefault(key.name(), ""));
      if (value.isEmpty()) {
        throw new Fault("MISSING_ARGUMENT", key.name() + " not specified");
      }
      if (repeated.contains(keyOf(key, values))) {
        throw new Fault("DUPLICATE_VALUE", "Duplicate external id specified: " + value, key.name());
      }
      if (key.name().equals("Id")) {
        return update(table, values, assign);
      }
      List<Map<String, String>> found = table.match(key, value);
      if (found.size() > 1) {
        throw new Fault(
            "DUPLICATE_EXTERNAL_ID",
            key.name() + ": more than one record found for external id field",
            key.name());
      }
      return save(table, found.stream().findFirst(), values, assign);
    } catch (Fault fault) {
      return Result.failed(fault);
    }
  }

  Result update(Table table, Map<String, String> values, boolean assign) {
    try {
      Map<String, String> rest = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      rest.putAll(values);
      String id = Objects.requireNonNullElse(rest.remove("Id"), "");
      return save(table, Optional.of(existing(table, id)), rest, assign);
    } catch (Fault fault) {
      return Result.failed(fault);
    }
  }

  Result delete(String id) {
    try {
      Table table =
          tables.stream()
              .filter(it -> id.startsWith(it.prefix))
              .findFirst()
              .orElseThrow(() -> new Fault("MALFORMED_ID", "malformed id " + id));
      obey(existing(table, id));
      remove(table, id);
      return new Result(id, false, Optional.empty());
    } catch (Fault fault) {
      return Result.failed(fault);
    }
  }

  void remove(Table table, String id) {
    table.remove(id);
    deleted.add(id);
  }

  /** The field that a name writes to, which for a parent's key is the reference. */
  Field target(Table table, String name) {
    if (!name.contains(".")) {
      return table.field(name);
    }
    String relationship = name.substring(name.indexOf(':') + 1, name.indexOf('.'));
    return table.fields.values().stream()
        .filter(it -> it.type().equals("reference"))
        .filter(it -> it.relationship().equalsIgnoreCase(relationship))
        .filter(it -> name.contains(":") == (it.choices().size() > 1))
        .findFirst()
        .orElseThrow(() -> new Fault("INVALID_FIELD", "No such relationship: " + name));
  }

  private Map<String, String> existing(Table table, String id) {
    Map<String, String> record = table.records.get(Field.longId(id));
    if (record != null) {
      return record;
    }
    throw deleted.contains(id) && !quirks.contains(Quirk.DELETED_ID_IS_AN_INVALID_REFERENCE)
        ? new Fault("ENTITY_IS_DELETED", "entity is deleted")
        : new Fault("INVALID_CROSS_REFERENCE_KEY", "invalid cross reference id");
  }

  private Result save(
      Table table, Optional<Map<String, String>> old, Map<String, String> values, boolean assign) {
    Map<String, String> record =
        new HashMap<>(old.orElseGet(() -> blank(table, USER, clock.instant())));
    Set<Field> written = new HashSet<>();
    values.forEach(
        (name, sent) -> {
          Field field = target(table, name);
          if (field.is(Field.Trait.READ_ONLY)
              || (old.isPresent() && field.is(Field.Trait.CREATE_ONLY))
              || !written.add(field)) {
            throw new Fault(
                "INVALID_FIELD_FOR_INSERT_UPDATE",
                "Unable to create/update fields: " + field.name(),
                field.name());
          }
          record.put(
              field.name(), name.contains(".") ? parent(field, name, sent) : field.stored(sent));
        });
    record.values().removeIf(String::isEmpty);
    validate(table, record);
    if (assign && Set.of("Account", "Lead").contains(table.name)) {
      record.put("OwnerId", FakeSalesforce.ASSIGNED_OWNER);
    }
    table.put(id(record), record);
    return new Result(id(record), old.isEmpty(), Optional.empty());
  }

  private String parent(Field reference, String name, String value) {
    Table parents =
        table(
            name.contains(":") ? name.substring(0, name.indexOf(':')) : reference.choices().get(0));
    Field key = parents.field(name.substring(name.indexOf('.') + 1));
    List<Map<String, String>> found = parents.match(key, key.stored(value));
    if (!key.isKey() || found.size() != 1) {
      throw new Fault(
          "INVALID_FIELD",
          "Foreign key external ID: %s not found for field %s in entity %s"
              .formatted(value, key.name(), parents.name));
    }
    return id(found.get(0));
  }

  private void validate(Table table, Map<String, String> record) {
    List<String> missing = new ArrayList<>();
    for (Field field : table.fields.values()) {
      String value = record.get(field.name());
      if (value == null && field.is(Field.Trait.REQUIRED)) {
        missing.add(field.name());
      }
      if (value != null
          && field.is(Field.Trait.UNIQUE)
          && table.find(field, value).stream().anyMatch(it -> !id(it).equals(id(record)))) {
        throw new Fault("DUPLICATE_VALUE", "duplicate value found: " + field.name());
      }
    }
    if (!missing.isEmpty()) {
      throw new Fault(
          "REQUIRED_FIELD_MISSING",
          "Required fields are missing: " + missing,
          missing.toArray(String[]::new));
    }
    obey(record);
  }

  private void obey(Map<String, String> record) {
    rule.apply(record)
        .ifPresent(
            refusal -> {
              throw new Fault(refusal.code(), refusal.message());
            });
  }

  private Map<String, String> blank(Table table, String user, Instant at) {
    Map<String, String> record = new HashMap<>();
    record.put("Id", newId(table.prefix));
    record.put("CreatedById", user);
    record.put("CreatedDate", Field.INSTANT.format(at));
    if (table.fields.containsKey("OwnerId")) {
      record.put("OwnerId", user);
    }
    return record;
  }

  private static String keyOf(Field key, Map<String, String> values) {
    String value = values.getOrDefault(key.name(), "").strip();
    return key.is(Field.Trait.UNIQUE) && !key.is(Field.Trait.CASE_SENSITIVE)
        ? value.toLowerCase(Locale.ROOT)
        : value;
  }

  private static String id(Map<String, String> record) {
    return Objects.requireNonNull(record.get("Id"));
  }
}
