package io.backhaul.plugins.crm;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A field of a CRM object.
 *
 * @param type in the CRM's own words
 * @param options a picklist's values, each with its label
 */
public record Field(
    String name,
    String label,
    String type,
    Kind kind,
    Set<Trait> traits,
    Map<String, String> options) {

  /** What a value is converted to. */
  public enum Kind {
    TEXT,
    NUMBER,
    BOOLEAN,
    DATE,
    INSTANT,
    CHOICE,
    CHOICES
  }

  public enum Trait {
    WRITABLE,
    /** Only a new record takes a value in it. */
    SET_ONCE,
    /** An existing record's value can be emptied. */
    CLEARABLE,
    /** It can be the match field, and find a parent. */
    MATCHABLE,
    /** As a match field, it ignores letter case and outer spaces. */
    IGNORES_CASE,
    /** Its values are stored without their outer spaces. */
    TRIMMED
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** A converted value, spelled so that two which name one record are equal. */
  public String key(String value) {
    if (kind == Kind.NUMBER && !value.isEmpty()) {
      return new BigDecimal(value).stripTrailingZeros().toPlainString();
    }
    if (is(Trait.IGNORES_CASE)) {
      return value.strip().toLowerCase(Locale.ROOT);
    }
    return is(Trait.TRIMMED) ? value.strip() : value;
  }

  /** By name alone, as a field is hashed for every value and may have thousands of options. */
  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Field field && name.equals(field.name);
  }
}
