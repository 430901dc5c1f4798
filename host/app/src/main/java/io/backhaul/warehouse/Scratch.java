package io.backhaul.warehouse;

import io.backhaul.spi.source.Trait;
import java.util.ArrayList;
import java.util.List;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** A session's temporary tables. */
final class Scratch {
  /** A temporary table, and how many rows it has. */
  record Filled(Table<?> table, long rows) {}

  private final Warehouse warehouse;
  private final List<Table<?>> tables = new ArrayList<>();

  Scratch(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  Filled fill(String name, Select<?> rows) {
    Table<?> table = name(name);
    int written = warehouse.sql().createTemporaryTable(table).as(rows).execute();
    return analyzed(
        table,
        warehouse.has(Trait.COMMITTING_DDL)
            ? warehouse.count(DSL.selectOne().from(table))
            : written);
  }

  /** Runs a query that holds the user's SQL, and so must not be able to write, into a table. */
  Filled stage(List<Field<?>> columns, Select<?> rows) {
    Table<?> table = name("model");
    warehouse.sql().createTemporaryTable(table).columns(columns).execute();
    String insert = warehouse.sql().renderInlined(DSL.insertInto(table).select(rows));
    return analyzed(table, warehouse.call(() -> warehouse.session().stage(insert)));
  }

  /** Frees their space, since a session may last as long as a slow delivery. */
  void drop() {
    tables.forEach(table -> warehouse.sql().dropTable(table).execute());
    forget();
  }

  /** For when a rollback has taken them away. */
  void forget() {
    tables.clear();
  }

  private Table<?> name(String name) {
    String own = "backhaul_" + name;
    Table<?> table =
        DSL.table(warehouse.has(Trait.COMMITTING_DDL) ? warehouse.name(own) : DSL.name(own));
    tables.add(table);
    return table;
  }

  private Filled analyzed(Table<?> table, long rows) {
    warehouse.analyze(table, rows);
    return new Filled(table, rows);
  }
}
