package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OPERATION;
import static io.backhaul.warehouse.Columns.DELETE;
import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.OPERATION;
import static io.backhaul.warehouse.Columns.PRESENCE;
import static io.backhaul.warehouse.Columns.RECORD;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.at;
import static io.backhaul.warehouse.Columns.code;
import static io.backhaul.warehouse.Columns.column;
import static io.backhaul.warehouse.Columns.concat;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.when;

import io.backhaul.spi.Json;
import io.backhaul.sync.Receipt;
import io.backhaul.sync.Trail;
import io.backhaul.warehouse.Columns.Presence;
import jakarta.json.JsonArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.SelectSelectStep;
import org.jooq.Table;
import org.jooq.impl.SQLDataType;

/**
 * The past of a tracking target's records: which ones the connection created, and which former
 * match values their rows had. A former value is a delete that waits in the owed table.
 */
final class Lineages {
  /** The destination's id of a record. */
  static final Field<String> REMOTE_ID = column("remote_id", SQLDataType.VARCHAR);

  /** Whether the receipt left nothing under the former values of its key. */
  static final Field<Boolean> MOVED = column("moved", SQLDataType.BOOLEAN);

  /** The version is the operation whose receipt it is. */
  static final List<Field<?>> COLUMNS = List.of(VERSION, KEY, RECORD, REMOTE_ID, MOVED);

  /** The items of a JSON array, each a pair of a kind and a value. */
  static final Field<String> ENTRIES = column("entries", SQLDataType.VARCHAR);

  private static final String FORMER = "former";
  private static final String OWN = "own";
  private static final String NEAR = "near";

  private final Warehouse warehouse;
  private final RecordedRun run;
  private final StateTables tables;

  Lineages(Warehouse warehouse, RecordedRun run) {
    this.warehouse = warehouse;
    this.run = run;
    tables = run.tables(warehouse);
  }

  /**
   * The operations in a range of ids, each with its {@link #ENTRIES}. They are grouped together
   * rather than joined, since a planner takes any such range for one row and would join in a loop.
   */
  Select<Record> operations(long first, long last) {
    var o = SYNC_OPERATION;
    Table<?> c = tables.created.as("created");
    Table<?> owed = tables.owed.as("owed");
    Condition range = o.ID.between(first, last);
    Condition sameKey = at(c, KEY).eq(o.PRIMARY_KEY);
    Condition sameRecord = at(c, RECORD).eq(o.IDENTITY);
    Field<String> kind = when(sameRecord, inline(OWN)).otherwise(inline(NEAR));
    Table<?> each =
        with(Columns.none(ENTRIES))
            .from(o)
            .where(range)
            .unionAll(with(entry(kind, at(c, REMOTE_ID))).from(o.join(c).on(sameKey)).where(range))
            .unionAll(
                with(entry(inline(NEAR), at(c, REMOTE_ID)))
                    .from(o.join(c).on(sameRecord))
                    .where(range, sameKey.not()))
            .unionAll(
                with(entry(inline(FORMER), at(owed, RECORD)))
                    .from(o.join(owed).on(at(owed, KEY).eq(o.PRIMARY_KEY)))
                    .where(range, o.OPERATION.ne(DELETE), o.PRESENCE.ne(code(Presence.PRESENT)))
                    .and(at(owed, OPERATION).eq(DELETE))
                    .and(at(owed, PRESENCE).ne(code(Presence.ABSENT))))
            .asTable("each");
    List<Field<?>> operation = Columns.all(each, List.of(o.fields()));
    Field<?> entries = Columns.template(warehouse.dialect().joined(), List.of(ENTRIES));
    return select(concat(operation, List.of(entries.as(ENTRIES)))).from(each).groupBy(operation);
  }

  private static SelectSelectStep<Record> with(Field<String> entry) {
    return select(concat(List.of(SYNC_OPERATION.fields()), List.of(entry.as(ENTRIES))));
  }

  Trail trail(String record, Optional<String> entries, boolean confirmed) {
    List<JsonArray> pairs =
        entries
            .map(it -> Json.parse("[" + it + "]").asJsonArray().getValuesAs(JsonArray.class))
            .orElse(List.of());
    return new Trail(
        record,
        values(pairs, FORMER),
        values(pairs, OWN),
        values(pairs, NEAR),
        run.state().unconfirmedSince().filter(it -> !confirmed));
  }

  /** The receipts of one fold. */
  final class Receipts {
    private static final int LOAD_ROWS = 50_000;
    private final List<Object[]> rows = new ArrayList<>();
    private long added;

    void add(List<Receipt> receipts) {
      for (Receipt it : receipts) {
        rows.add(
            new Object[] {
              run.firstId() + it.position(),
              it.key(),
              it.record().orElse(null),
              it.createdId().orElse(null),
              it.moved()
            });
      }
      if (rows.size() >= LOAD_ROWS) {
        load();
      }
    }

    void settle() {
      load();
      if (added > 0) {
        warehouse.analyze(tables.created, added);
        dropOutdated();
      }
    }

    private void load() {
      if (!rows.isEmpty()) {
        warehouse.load(tables.created, COLUMNS, rows);
        added += rows.size();
        rows.clear();
      }
    }
  }

  /** Lets the run's receipts replace what they outdate. */
  private void dropOutdated() {
    Table<?> fresh = tables.created.as("fresh");
    Condition ofRun = Columns.inRun(at(fresh, VERSION), run.number());
    warehouse
        .sql()
        .deleteFrom(tables.owed)
        .where(
            OPERATION.eq(DELETE),
            KEY.in(select(at(fresh, KEY)).from(fresh).where(ofRun, at(fresh, MOVED).isTrue())))
        .execute();
    warehouse
        .sql()
        .deleteFrom(tables.created)
        .where(
            VERSION.lt(run.firstId()),
            REMOTE_ID.in(select(at(fresh, REMOTE_ID)).from(fresh).where(ofRun)))
        .execute();
    warehouse
        .sql()
        .deleteFrom(tables.created)
        .where(RECORD.isNull().or(REMOTE_ID.isNull()))
        .execute();
  }

  private Field<String> entry(Field<String> kind, Field<String> value) {
    String text = warehouse.dialect().textType();
    return Columns.template(warehouse.dialect().keyText(List.of(text, text)), List.of(kind, value))
        .coerce(ENTRIES);
  }

  private static List<String> values(List<JsonArray> pairs, String kind) {
    return pairs.stream()
        .filter(it -> it.getString(0).equals(kind))
        .map(it -> it.getString(1))
        .toList();
  }
}
