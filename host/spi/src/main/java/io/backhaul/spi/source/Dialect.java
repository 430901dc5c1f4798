package io.backhaul.spi.source;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The SQL in which warehouses differ. Most methods take a {@link Column#storedType} and return a
 * template, in which {0}, {1} and so on stand for expressions. Thread-safe.
 */
public interface Dialect {
  /** The name of the jOOQ dialect in which the host renders everything else. */
  String family();

  default Set<Trait> traits() {
    return Set.of();
  }

  /** The stored type of 64-bit integers. */
  String integerType();

  /** The stored type of text. */
  String textType();

  /**
   * A key's text, with a placeholder for each column, in the collation of the host's key columns.
   * For one column it is the text of its JSON value; for several, a compact JSON array of those
   * texts. It is NULL if any column is.
   */
  String keyText(List<String> types);

  /** An expression of {0} that can be grouped and joined on, equal only where the key text is. */
  String comparable(String type);

  /** A condition, never NULL, that holds if {0} and {1} would give different JSON. */
  String differs(String type);

  /** An aggregate: the texts {0}, in their order, with commas between them. */
  default String joined() {
    return "string_agg({0}, ',' order by {0})";
  }

  /** What {@link Session#read} needs selected for the value {0}. */
  String readable(String type);

  /**
   * Roughly how many bytes {0} takes when read, never NULL. Below a megabyte it may say less. Empty
   * for a type whose values are always small.
   */
  Optional<String> size(String type);
}
