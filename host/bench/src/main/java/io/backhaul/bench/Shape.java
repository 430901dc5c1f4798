package io.backhaul.bench;

import java.util.List;

/**
 * A model made from the customers, and what is timed on it.
 *
 * @param columns with {@code id} first, for the sink, and {@code seats}, for the edits
 * @param weight how many customers make the JSON of one row, so that all shapes send about as much
 */
record Shape(String name, String key, String columns, int weight, List<Step> steps) {
  static final String TABLE = "shaped";

  /** A hundredth of fewer would be no row. */
  private static final int FEWEST = 100;

  void create(Warehouse warehouse, int customers) throws Exception {
    warehouse.execute(
        "drop table if exists " + TABLE,
        "create table %s as select %s from customers where id <= %d order by id"
            .formatted(TABLE, columns, Math.max(FEWEST, customers / weight)),
        "alter table %s add primary key (%s)".formatted(TABLE, key),
        "vacuum (freeze, analyze) " + TABLE);
  }

  /** Returns what the first sync must deliver. */
  Tally connect(Lab lab) throws Exception {
    lab.connect("[" + key + "]", "", "table: " + TABLE + "\n" + Lab.MIRROR);
    return lab.warehouse().tally(TABLE);
  }
}
