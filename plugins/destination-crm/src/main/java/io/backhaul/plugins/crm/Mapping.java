package io.backhaul.plugins.crm;

import static java.util.Objects.requireNonNull;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.destination.Change;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the CRM's field for each mapped one, and converts rows. */
final class Mapping {
  private static final LevenshteinDistance DISTANCE = new LevenshteinDistance(3);

  final Schema schema;
  private final Rules rules;
  private final Map<String, Schema> parents = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Describes the object, and the parents that these fields lead to. */
  Mapping(Rules rules, List<List<String>> paths, Function<String, Schema> describe) {
    this.rules = rules;
    this.schema = describe.apply(rules.object());
    paths.stream()
        .filter(path -> path.size() == 2)
        .flatMap(path -> schema.relation(path.get(0)).stream())
        .distinct()
        .forEach(it -> parents.put(it, describe.apply(requireNonNull(schema.parents().get(it)))));
  }

  Field requireMatch() {
    return match()
        .orElseThrow(
            () -> new InvalidSettingsException("match_on", cannotMatch(schema, rules.matchOn())));
  }

  private Optional<Field> match() {
    return schema.field(rules.matchOn()).filter(it -> it.is(Field.Trait.MATCHABLE));
  }

  /** Throws {@link InvalidSettingsException} with all that would keep rows from being written. */
  void check(List<List<String>> paths) {
    Mistakes mistakes = new Mistakes();
    if (match().isEmpty()) {
      mistakes.at("match_on").add(cannotMatch(schema, rules.matchOn()));
    }
    Set<String> mapped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (List<String> path : paths) {
      problem(path).ifPresent(mistakes.at("mapping")::add);
      if (!mapped.add(path.get(0))) {
        mistakes.at("mapping").add("%s is mapped twice. Keep one".formatted(path.get(0)));
      }
    }
    for (List<String> oneOf : schema.needs()) {
      if (rules.creates() && oneOf.stream().noneMatch(mapped::contains)) {
        mistakes
            .at("mapping")
            .add(
                "a new record of %s needs %s. Map it, or set create: false to only update records"
                    .formatted(schema.name(), String.join(" or ", oneOf)));
      }
    }
    mistakes.throwIfAny();
  }

  /** The key of a row's match value. */
  String key(JsonObject row) {
    return key(
        row.entrySet().stream()
            .filter(it -> it.getKey().equalsIgnoreCase(rules.matchOn()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(JsonValue.NULL));
  }

  /** The keys of a row's former values. */
  List<String> formerKeys(Change change) {
    List<String> keys = new ArrayList<>();
    for (String former : change.lineage().formerValues()) {
      try {
        keys.add(key(Json.PROVIDER.createValue(former)));
      } catch (UnfitValueException neverSent) {
        // No request could have carried it, so it has no record.
      }
    }
    return keys;
  }

  Write write(Change change) {
    JsonObject row = change.row();
    return write(change, row, key(row), false);
  }

  /** Empties what the row had filled, apart from the match field. */
  Write clearing(Change change) {
    JsonObject row = change.row();
    Write write = write(change, row, key(row), true);
    Field match = requireMatch();
    write.values().keySet().removeIf(it -> it.equals(match) || !it.is(Field.Trait.CLEARABLE));
    return write;
  }

  private Write write(Change change, JsonObject row, String key, boolean empty) {
    Write write = new Write(change, key, new LinkedHashMap<>(), new LinkedHashMap<>());
    row.forEach(
        (name, value) -> {
          if (parents.containsKey(name) && value instanceof JsonObject inner) {
            inner.forEach(
                (by, id) -> {
                  Parent parent = parent(name, by).orElseThrow(() -> unknown(name + "." + by));
                  JsonValue given = empty ? JsonValue.NULL : id;
                  write
                      .parents()
                      .put(parent, Conversion.convert(parent.name(), parent.field(), given));
                });
          } else if (!empty) {
            Field field = schema.field(name).orElseThrow(() -> unknown(name));
            write.values().put(field, Conversion.convert(field.name(), field, value));
          } else {
            schema.field(name).ifPresent(field -> write.values().put(field, JsonValue.NULL));
          }
        });
    return write;
  }

  private String key(JsonValue value) {
    Field match = requireMatch();
    String text = Json.text(Conversion.convert(match.name(), match, value));
    if (text.isBlank()) {
      throw new UnfitValueException(
          "The match field %s is empty, so no record can be found by it".formatted(match.name()));
    }
    return match.key(text);
  }

  private Optional<Parent> parent(String relation, String by) {
    return Optional.ofNullable(parents.get(relation))
        .flatMap(
            object ->
                object
                    .field(by)
                    .filter(field -> field.is(Field.Trait.MATCHABLE))
                    .map(it -> new Parent(schema.relation(relation).orElseThrow(), object, it)));
  }

  private Optional<String> problem(List<String> path) {
    String name = String.join(".", path);
    if (path.size() == 1) {
      Optional<Field> field = schema.field(name);
      if (field.isEmpty()) {
        return Optional.of(
            "%s has no field %s. %s"
                .formatted(
                    schema.name(),
                    name,
                    nearest(name, schema.names(Field.Trait.WRITABLE))
                        .orElse("Create it, or leave it out of the mapping")));
      }
      return field.get().is(Field.Trait.WRITABLE) || field.equals(match())
          ? Optional.empty()
          : Optional.of("the field %s is read-only. Leave it out of the mapping".formatted(name));
    }
    Schema object = parents.get(path.get(0));
    if (path.size() > 2 || object == null) {
      return Optional.of(
          "%s names no parent of %s. %s"
              .formatted(
                  name,
                  schema.name(),
                  nearest(path.get(0), schema.parents().keySet())
                      .filter(unused -> path.size() == 2)
                      .orElse("Map a relation, a dot, and the parent's unique field")));
    }
    return parent(path.get(0), path.get(1)).isPresent()
        ? Optional.empty()
        : Optional.of("in %s, %s".formatted(name, cannotMatch(object, path.get(1))));
  }

  private static String cannotMatch(Schema object, String name) {
    List<String> able = object.names(Field.Trait.MATCHABLE);
    return "%s %s %s. %s"
        .formatted(
            name,
            object.field(name).isPresent() ? "cannot identify a record of" : "is not a field of",
            object.name(),
            able.isEmpty()
                ? "Create a field with unique values there, and use that"
                : "Use %s, or create a field with unique values"
                    .formatted(String.join(" or ", able)));
  }

  private static Optional<String> nearest(String name, Collection<String> known) {
    Function<String, Integer> distance =
        it -> DISTANCE.apply(name.toLowerCase(Locale.ROOT), it.toLowerCase(Locale.ROOT));
    return known.stream()
        .filter(it -> distance.apply(it) >= 0 && distance.apply(it) * 2 < name.length())
        .min(Comparator.comparing(distance))
        .map("Did you mean %s?"::formatted);
  }

  private UnfitValueException unknown(String name) {
    return new UnfitValueException("%s has no field %s".formatted(schema.name(), name));
  }
}
