package io.backhaul.plugins.crm;

import io.backhaul.spi.destination.RemoteField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What a CRM says of one object. Names are looked up in any letter case. */
public final class Schema {
  private final String name;
  private final Map<String, Field> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<List<String>> needs;
  private final Map<String, String> parents;

  /**
   * Describes an object.
   *
   * @param name as the CRM's addresses spell it
   * @param needs what a new record must have: one field or relation out of each list
   * @param parents the object that each relation leads to
   */
  public Schema(
      String name, List<Field> fields, List<List<String>> needs, Map<String, String> parents) {
    this.name = name;
    fields.forEach(field -> this.fields.put(field.name(), field));
    this.needs = List.copyOf(needs);
    this.parents = Map.copyOf(parents);
  }

  public String name() {
    return name;
  }

  public Optional<Field> field(String spelled) {
    return Optional.ofNullable(fields.get(spelled));
  }

  public Map<String, String> parents() {
    return parents;
  }

  Optional<String> relation(String spelled) {
    return parents.keySet().stream().filter(spelled::equalsIgnoreCase).findFirst();
  }

  List<List<String>> needs() {
    return needs;
  }

  List<String> names(Field.Trait trait) {
    return fields.values().stream().filter(it -> it.is(trait)).map(Field::name).toList();
  }

  List<RemoteField> remoteFields() {
    return fields.values().stream()
        .map(
            field ->
                new RemoteField(
                    field.name(),
                    field.label(),
                    field.type(),
                    field.is(Field.Trait.WRITABLE),
                    needs.stream().anyMatch(oneOf -> oneOf.get(0).equals(field.name())),
                    field.is(Field.Trait.MATCHABLE)))
        .toList();
  }
}
