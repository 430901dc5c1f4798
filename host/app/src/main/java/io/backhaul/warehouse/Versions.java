package io.backhaul.warehouse;

import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.VERSION;
import static org.jooq.impl.DSL.select;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Field;
import org.jooq.Table;

/** The values of a few operations, mapped as one run's layout maps them. */
public final class Versions {
  private Versions() {}

  /** By version. One that is no longer kept, or whose JSON is larger than this, is left out. */
  public static Map<Long, JsonObject> of(
      Warehouse warehouse, RecordedRun run, List<RunLog.Entry> entries, int mostBytes) {
    Map<Long, JsonObject> values = new HashMap<>();
    if (entries.isEmpty() || !run.hasValues()) {
      return values;
    }
    Layout layout = run.state().layout();
    StateTables tables = run.tables(warehouse);
    List<Long> versions = entries.stream().map(RunLog.Entry::version).toList();
    List<String> keys = entries.stream().flatMap(entry -> entry.key().stream()).toList();
    List<Field<?>> columns =
        Columns.concat(
            List.of(VERSION), layout.payloadSlots().stream().map(Layout.Slot::field).toList());
    Table<?> rows =
        select(columns)
            .from(tables.current)
            .where(KEY.in(keys), VERSION.in(versions))
            .unionAll(select(columns).from(tables.history).where(VERSION.in(versions)))
            .asTable("versions");
    new VersionReader(warehouse, layout)
        .read(
            rows,
            List.of(Columns.at(rows, VERSION)),
            false,
            true,
            (row, payload) -> {
              if (payload.json().length <= mostBytes) {
                values.put(row.integer(0), Json.parse(payload.json()).asJsonObject());
              }
            });
    return values;
  }
}
