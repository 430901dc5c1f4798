package io.backhaul.plugin;

import java.util.Locale;

/** A source or destination type, whatever its letter case. */
public record TypeName(String kind, String name) implements Comparable<TypeName> {
  public TypeName {
    name = name.strip().toLowerCase(Locale.ROOT);
  }

  public static TypeName source(String name) {
    return new TypeName("source", name);
  }

  public static TypeName destination(String name) {
    return new TypeName("destination", name);
  }

  @Override
  public int compareTo(TypeName other) {
    return name.equals(other.name) ? kind.compareTo(other.kind) : name.compareTo(other.name);
  }
}
