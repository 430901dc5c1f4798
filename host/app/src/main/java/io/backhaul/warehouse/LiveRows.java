package io.backhaul.warehouse;

import static io.backhaul.warehouse.Columns.KEY;
import static io.backhaul.warehouse.Columns.VERSION;
import static io.backhaul.warehouse.Columns.template;
import static org.jooq.impl.DSL.select;

import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.threads.Ticker;
import io.backhaul.warehouse.Layout.Slot;
import io.backhaul.warehouse.Layout.Stored;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * A few rows of a model as they are now, with all its columns. Reading them changes nothing.
 *
 * @param rows by column name
 */
public record LiveRows(Relation relation, List<JsonObject> rows) {
  /** Somebody is waiting for the answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final int MOST_BYTES = 16 << 20;

  public static LiveRows first(Warehouse warehouse, Model model, int most) {
    return read(warehouse, model, relation -> DSL.noCondition(), most);
  }

  /** The rows that have this key, which is one unless it is missing or repeated. */
  public static LiveRows withKey(
      Warehouse warehouse, Model model, RecordedRun run, String key, int most) {
    return read(warehouse, model, relation -> hasKey(warehouse, relation, run, key), most);
  }

  private static Condition hasKey(
      Warehouse warehouse, Relation relation, RecordedRun run, String key) {
    List<Field<Object>> parts = new ArrayList<>();
    List<String> types = new ArrayList<>();
    List<Condition> conditions = new ArrayList<>();
    StateTables tables = run.tables(warehouse);
    Optional<Table<?>> holder =
        List.<Table<?>>of(tables.current, tables.history).stream()
            .filter(table -> run.hasValues() && warehouse.exists(table, KEY.eq(key)))
            .findFirst();
    for (Stored stored : run.state().layout().keys()) {
      Column column =
          relation.columns().stream()
              .filter(it -> it.name().equals(stored.name()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new SyncException(
                          "The model no longer has the key column '%s'.".formatted(stored.name())));
      Field<Object> part = ModelRows.stored(column);
      parts.add(part);
      types.add(column.storedType());
      // The stored value is in the column's own type, so the model's index can find it.
      if (holder.isPresent() && column.storedType().equals(stored.slot().type())) {
        String comparable = warehouse.dialect().comparable(column.storedType());
        Field<Object> value =
            DSL.field(select(stored.slot().field()).from(holder.get()).where(KEY.eq(key)).limit(1));
        conditions.add(
            template(comparable, List.of(part)).eq(template(comparable, List.of(value))));
      }
    }
    conditions.add(template(warehouse.dialect().keyText(types), parts).eq(key));
    return DSL.and(conditions);
  }

  private static LiveRows read(
      Warehouse warehouse, Model model, Function<Relation, Condition> which, int most) {
    return patiently(
        warehouse, model, relation -> copy(warehouse, relation, which.apply(relation), most));
  }

  /** Reads from a model, changing nothing, for someone who is waiting. */
  static <T> T patiently(Warehouse warehouse, Model model, Function<Relation, T> reader) {
    AtomicBoolean late = new AtomicBoolean();
    Runnable giveUp =
        () -> {
          late.set(true);
          warehouse.cancel();
        };
    try (Ticker timer = new Ticker("live-rows", Objects::requireNonNull).every(PATIENCE, giveUp)) {
      Relation relation = warehouse.call(() -> warehouse.session().begin(model));
      T found = reader.apply(relation);
      warehouse.rollback();
      return found;
    } catch (SyncException e) {
      throw late.get() ? new SyncException("The model took more than 20 seconds to read.", e) : e;
    }
  }

  /** Through a temporary table, which is how the user's SQL is kept from writing. */
  private static LiveRows copy(Warehouse warehouse, Relation relation, Condition which, int most) {
    List<Layout.Mapped> fields = new ArrayList<>();
    List<Field<?>> values = new ArrayList<>(List.of(DSL.inline(0L)));
    for (Column column : relation.columns()) {
      Slot slot = new Slot(values.size(), column.storedType(), 0);
      Stored stored = new Stored(column.name(), column.declaredType(), List.of(slot));
      fields.add(
          new Layout.Mapped(
              List.of(column.name()), Optional.of(stored), Optional.empty(), Optional.empty()));
      values.add(ModelRows.stored(column));
    }
    Layout layout = new Layout(List.of(), fields, List.of(), fields.size(), Optional.empty());
    Table<?> copy =
        warehouse
            .scratch()
            .stage(
                Columns.concat(List.of(VERSION), layout.slotFields()),
                select(values).from(ModelRows.from(relation)).where(which).limit(most))
            .table();
    List<JsonObject> rows = new ArrayList<>();
    int[] bytes = {0};
    new VersionReader(warehouse, layout)
        .read(
            copy,
            List.of(),
            false,
            true,
            (row, payload) -> {
              if (bytes[0] < MOST_BYTES) {
                bytes[0] += payload.json().length;
                rows.add(Json.parse(payload.json()).asJsonObject());
              }
            });
    return new LiveRows(relation, rows);
  }
}
