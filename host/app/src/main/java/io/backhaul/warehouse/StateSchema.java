package io.backhaul.warehouse;

import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.lower;
import static org.jooq.impl.DSL.name;

import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.Trait;
import io.backhaul.store.Migrations;
import io.backhaul.threads.Stop;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.impl.SQLDataType;

/** Creates and migrates the tables that a source's connections share. */
final class StateSchema {
  /** No connection id has a space in it. */
  private static final String LEASE = "state schema";

  private static final String CHANGELOG = "databasechangelog";

  private static final Field<String> ID = Columns.column("id", SQLDataType.VARCHAR);
  private static final Table<?> TABLES = DSL.table(name("information_schema", "tables"));
  private static final Field<String> TABLE_NAME = lower(field(name("table_name"), String.class));

  private StateSchema() {}

  static boolean started(Warehouse warehouse) {
    return warehouse.exists(TABLES, inSchema(warehouse).and(TABLE_NAME.eq(CHANGELOG)));
  }

  /** In lower case. */
  static List<String> tables(Warehouse warehouse) {
    return warehouse
        .sql()
        .fetchValues(DSL.select(TABLE_NAME).from(TABLES).where(inSchema(warehouse)));
  }

  /** Whether the tables are there and up to date. */
  static boolean ready(Warehouse warehouse) {
    String dbms = dbms(warehouse);
    return started(warehouse) && changelog(dbms).complete(applied(warehouse), dbms);
  }

  static void migrate(Warehouse warehouse, Stop stop) {
    if (changelog(dbms(warehouse)) == Migrations.SNOWFLAKE) {
      if (!ready(warehouse)) {
        applyRepeatably(warehouse);
      }
      return;
    }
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
   * Creates the schema if it is missing, and proves that tables can be made in it. This way a
   * missing privilege gets the plugin's explanation rather than Liquibase's.
   */
  static boolean create(Warehouse warehouse) {
    String schema = warehouse.source().stateSchema();
    // "If not exists" would need the right to create schemas even when it does exist.
    if (!warehouse.has(Trait.COMMITTING_DDL) && !warehouse.call(() -> exists(warehouse, schema))) {
      warehouse.sql().createSchema(name(schema)).execute();
    }
    warehouse
        .sql()
        .createTableIfNotExists(warehouse.name("probe"))
        .column(Columns.VERSION)
        .execute();
    warehouse.sql().dropTableIfExists(warehouse.name("probe")).execute();
    return true;
  }

  /** Safe from a crash between any two statements, and from others doing the same at once. */
  private static void applyRepeatably(Warehouse warehouse) {
    warehouse.sql().createTableIfNotExists(warehouse.name(CHANGELOG)).column(ID).execute();
    Map<String, String> pending = Migrations.SNOWFLAKE.changesets(dbms(warehouse));
    applied(warehouse).forEach(pending::remove);
    String schema = warehouse.sql().render(name(warehouse.source().stateSchema()));
    pending.forEach(
        (id, statement) -> {
          warehouse.sql().execute(DSL.raw(statement.replace("${schema}", schema)));
          warehouse.sql().insertInto(DSL.table(warehouse.name(CHANGELOG)), ID).values(id).execute();
        });
  }

  private static List<String> applied(Warehouse warehouse) {
    return warehouse.sql().select(ID).from(warehouse.name(CHANGELOG)).fetch(ID);
  }

  private static Migrations changelog(String dbms) {
    return dbms.equals("snowflake") ? Migrations.SNOWFLAKE : Migrations.WAREHOUSE;
  }

  private static String dbms(Warehouse warehouse) {
    return warehouse
        .call(() -> warehouse.session().jdbc().getMetaData().getDatabaseProductName())
        .toLowerCase(Locale.ROOT);
  }

  private static Condition inSchema(Warehouse warehouse) {
    return field(name("table_schema")).eq(warehouse.source().stateSchema());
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
