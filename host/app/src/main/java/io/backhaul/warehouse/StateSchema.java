package io.backhaul.warehouse;

import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.lower;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.selectOne;

import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Source;
import io.backhaul.store.Migrations;
import io.backhaul.sync.Stop;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Creates and migrates the tables that a source's connections share. */
final class StateSchema {
  /** No connection id has a space in it. */
  private static final String LEASE = "state schema";

  private static final String CHANGELOG = "databasechangelog";

  private StateSchema() {}

  static boolean started(Warehouse warehouse) {
    return warehouse
        .sql()
        .fetchExists(
            selectOne()
                .from(name("information_schema", "tables"))
                .where(field(name("table_schema")).eq(warehouse.source().stateSchema()))
                .and(lower(field(name("table_name"), String.class)).eq(CHANGELOG)));
  }

  /** Whether the tables are there and up to date. */
  static boolean ready(Warehouse warehouse) {
    if (!started(warehouse)) {
      return false;
    }
    List<String> applied =
        warehouse
            .sql()
            .select(field(name("id")))
            .from(warehouse.name(CHANGELOG))
            .fetchInto(String.class);
    String dbms =
        warehouse.call(() -> warehouse.session().jdbc().getMetaData().getDatabaseProductName());
    return Migrations.WAREHOUSE.complete(applied, dbms.toLowerCase(Locale.ROOT));
  }

  static void migrate(Warehouse warehouse, Stop stop) {
    Source source = warehouse.source();
    while (!ready(warehouse)) {
      Optional<Lease> taken = warehouse.call(() -> source.tryLease(LEASE));
      if (taken.isEmpty()) {
        stop.sleep(Duration.ofMillis(100).toNanos());
        continue;
      }
      try (Lease lease = taken.get();
          Warehouse migrator = Warehouse.open(source, lease)) {
        migrator.transaction(() -> create(migrator));
        Migrations.WAREHOUSE.apply(migrator.session().jdbc(), Optional.of(source.stateSchema()));
        return;
      }
    }
  }

  /**
   * Within a transaction, creates the schema if it is missing, and proves that tables can be made
   * in it. This way a missing privilege gets the plugin's explanation rather than Liquibase's.
   */
  static boolean create(Warehouse warehouse) {
    String schema = warehouse.source().stateSchema();
    // "If not exists" would need the right to create schemas even when it does exist.
    if (!warehouse.call(() -> exists(warehouse, schema))) {
      warehouse.sql().createSchema(name(schema)).execute();
    }
    warehouse.sql().createTable(warehouse.name("probe")).column(Columns.VERSION).execute();
    warehouse.sql().dropTable(warehouse.name("probe")).execute();
    return true;
  }

  private static boolean exists(Warehouse warehouse, String schema) throws SQLException {
    try (ResultSet schemas = warehouse.session().jdbc().getMetaData().getSchemas(null, schema)) {
      while (schemas.next()) {
        if (schema.equals(schemas.getString("TABLE_SCHEM"))) {
          return true;
        }
      }
      return false;
    }
  }
}
