package io.backhaul.warehouse;

import static java.util.Objects.requireNonNull;

import io.backhaul.definition.Pipeline;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Scope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * What the next run would do, found in a transaction that is rolled back.
 *
 * @param samples a few rows of each wave
 */
public record DryRun(Diff diff, List<List<OwedRow>> samples) {
  private static final int SAMPLE_ROWS = 3;

  public static DryRun of(Warehouse warehouse, Pipeline pipeline, Scope scope, Instant now) {
    boolean ready = StateSchema.ready(warehouse);
    Reading reading = new Reading(warehouse, pipeline, scope, ready, Optional.empty(), now);
    List<List<OwedRow>> samples = new ArrayList<>();
    for (Diff.Wave wave : reading.changes.diff().waves()) {
      Table<?> rows = reading.changes.sample(wave.operation(), SAMPLE_ROWS);
      samples.add(read(warehouse, reading.binding.layout, rows, wave.operation()));
    }
    warehouse.rollback();
    return new DryRun(reading.changes.diff(), samples);
  }

  /** The model's first rows as they would be sent, whatever the state. Reads no further. */
  public static List<OwedRow> firstRows(
      Warehouse warehouse, Pipeline pipeline, Operation operation) {
    return LiveRows.patiently(
        warehouse,
        pipeline.connection().model(),
        relation -> {
          Binding binding = new Binding(pipeline, relation, Optional.empty(), Optional.empty());
          return read(warehouse, binding.layout, stageFirst(warehouse, binding), operation);
        });
  }

  private static Table<?> stageFirst(Warehouse warehouse, Binding binding) {
    Map<Layout.Slot, Field<Object>> slots = new LinkedHashMap<>();
    binding.sources.forEach((slot, column) -> slots.put(slot, ModelRows.stored(column)));
    List<Layout.Slot> keys = binding.layout.keySlots();
    List<Field<Object>> parts = keys.stream().map(key -> requireNonNull(slots.get(key))).toList();
    String keyText = warehouse.dialect().keyText(keys.stream().map(Layout.Slot::type).toList());
    List<Field<?>> columns = new ArrayList<>(List.of(Columns.KEY, Columns.VERSION));
    List<Field<?>> values =
        new ArrayList<>(List.of(Columns.template(keyText, parts), DSL.inline(0L)));
    slots.keySet().forEach(slot -> columns.add(slot.field()));
    values.addAll(slots.values());
    return warehouse
        .scratch()
        .stage(
            columns,
            DSL.select(values)
                .from(ModelRows.from(binding.relation))
                .where(parts.stream().map(Field::isNotNull).toList())
                .limit(SAMPLE_ROWS))
        .table();
  }

  /** Proves that a source's login can keep state and read a row, and leaves no table behind. */
  public static void checkSource(Warehouse warehouse) {
    StateSchema.ready(warehouse);
    warehouse.beginDefining();
    StateSchema.create(warehouse);
    warehouse.count(
        DSL.selectOne().from(warehouse.scratch().fill("probe", DSL.selectOne()).table()));
    warehouse.rollback();
  }

  private static List<OwedRow> read(
      Warehouse warehouse, Layout layout, Table<?> rows, Operation operation) {
    List<OwedRow> sample = new ArrayList<>();
    new VersionReader(warehouse, layout)
        .read(
            rows,
            List.of(Columns.at(rows, Columns.KEY)),
            false,
            true,
            (row, payload) -> {
              if (payload.unfit().isEmpty()) {
                sample.add(
                    new OwedRow(
                        sample.size(),
                        row.text(0),
                        operation,
                        operation != Operation.INSERT,
                        OwedRow.Trouble.NONE,
                        payload.sent(),
                        Optional.empty()));
              }
            });
    return sample;
  }
}
