package io.backhaul.setup;

import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Model;
import io.backhaul.warehouse.LiveRows;
import io.backhaul.warehouse.Warehouse;
import jakarta.json.JsonObject;
import java.util.Comparator;
import java.util.List;

/**
 * The start of a model.
 *
 * @param uniqueKeys columns that the warehouse keeps unique, and so could be the primary key. The
 *     shortest come first
 */
public record Preview(
    List<ModelColumn> columns, List<List<String>> uniqueKeys, List<JsonObject> rows) {
  private static final int ROWS = 20;

  /**
   * A column.
   *
   * @param temporal whether it can be a cursor
   */
  public record ModelColumn(String name, String type, boolean temporal) {}

  public static Preview of(Warehouse session, Model model) {
    LiveRows live = LiveRows.first(session, model, ROWS);
    List<Column> columns = live.relation().columns();
    return new Preview(
        columns.stream()
            .map(it -> new ModelColumn(it.name(), it.declaredType(), it.temporal()))
            .toList(),
        live.relation().uniqueKeys().stream()
            .map(key -> columns.stream().map(Column::name).filter(key::contains).toList())
            .distinct()
            .sorted(Comparator.comparingInt(List::size))
            .toList(),
        live.rows());
  }
}
