package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.warehouse.Columns.CAUSE;
import static io.backhaul.warehouse.Columns.ENDED;
import static io.backhaul.warehouse.Columns.IDENTITY;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.PRESENCE;
import static io.backhaul.warehouse.Columns.RECORD;
import static io.backhaul.warehouse.Columns.STANDING;
import static io.backhaul.warehouse.Columns.TROUBLE;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.concat;
import static org.jooq.impl.DSL.falseCondition;
import static org.jooq.impl.DSL.select;

import io.backhaul.spi.source.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** A connection's own tables. */
final class StateTables {
  static final List<Field<?>> VERSION_COLUMNS = List.of(VERSION, OPERATION, KEY, IDENTITY);
  static final List<Field<?>> DEBT_COLUMNS =
      List.of(VERSION, OPERATION, PRESENCE, STANDING, TROUBLE, RECORD, KEY);

  private final Warehouse warehouse;
  private final String stateId;

  /** The model's valid rows as last read. */
  final Table<?> current;

  /** Versions that are no longer current, and each run's invalid rows. */
  final Table<?> history;

  /** Debts that the last run did not try to pay. The rest are that run's unpaid operations. */
  final Table<?> owed;

  /** The records that the connection created. It exists only for a target that tracks them. */
  final Table<?> created;

  StateTables(Warehouse warehouse, String connection, String stateId) {
    this.warehouse = warehouse;
    this.stateId = stateId;
    String suffix = "_" + connection + "_" + stateId;
    current = DSL.table(warehouse.name("current" + suffix));
    history = DSL.table(warehouse.name("history" + suffix));
    owed = DSL.table(warehouse.name("owed" + suffix));
    created = DSL.table(warehouse.name("created" + suffix));
  }

  void create(Layout layout, boolean tracked) {
    if (tracked) {
      create(created, Lineages.COLUMNS);
      index("created_key_", created, KEY);
      index("created_record_", created, RECORD);
    }
    create(current, concat(VERSION_COLUMNS, layout.slotFields()));
    create(history, concat(VERSION_COLUMNS, List.of(ENDED, CAUSE), layout.slotFields()));
    create(owed, DEBT_COLUMNS);
    index("history_version_", history, VERSION);
    index("history_key_", history, KEY);
  }

  /** A first load leaves this until its run has ended: building it afterwards is quicker. */
  void indexKeys(boolean matched) {
    index("current_key_", current, KEY);
    if (matched) {
      index("owed_key_", owed, KEY);
    }
  }

  void addSlots(Layout before, Layout after) {
    for (Layout.Slot slot : after.slots()) {
      if (slot.number() > before.slotCount()) {
        warehouse.sql().alterTable(current).add(slot.field()).execute();
        warehouse.sql().alterTable(history).add(slot.field()).execute();
      }
    }
  }

  /** The states of which any table is there, whether or not a run refers to it. */
  static Set<String> present(Warehouse warehouse, String connection) {
    Pattern ours =
        Pattern.compile("(?:current|history|owed|created)_" + connection + "_([0-9a-z]+)");
    return StateSchema.tables(warehouse).stream()
        .map(ours::matcher)
        .filter(Matcher::matches)
        .map(name -> name.group(1))
        .collect(Collectors.toSet());
  }

  void drop() {
    for (Table<?> table : List.of(current, history, owed, created)) {
      warehouse.sql().dropTableIfExists(table).execute();
    }
  }

  private void index(String name, Table<?> table, Field<?> column) {
    if (!warehouse.has(Trait.COLUMNAR)) {
      warehouse.sql().createIndexIfNotExists(name + stateId).on(table, column).execute();
    }
  }

  /** Key columns take their collation from the shared table that they are joined with. */
  private void create(Table<?> table, List<Field<?>> columns) {
    List<Field<?>> typed = new ArrayList<>();
    for (Field<?> column : columns) {
      boolean keyText = List.<Field<?>>of(KEY, IDENTITY, RECORD).contains(column);
      typed.add((keyText ? SYNC_OPERATION.PRIMARY_KEY : Columns.none(column)).as(column));
    }
    warehouse
        .sql()
        .createTable(table)
        .as(select(typed).from(SYNC_OPERATION).where(falseCondition()))
        .execute();
  }
}
