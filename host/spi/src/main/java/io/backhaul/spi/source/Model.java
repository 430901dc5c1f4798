package io.backhaul.spi.source;

/** Where a connection's rows come from, as the user wrote it. */
public sealed interface Model {
  /** A table or a view, named as it would be in the warehouse's SQL. */
  record Table(String name) implements Model {}

  record Query(String sql) implements Model {}
}
