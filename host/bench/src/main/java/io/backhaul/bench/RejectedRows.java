package io.backhaul.bench;

/** A first sync in which each answer lists a tenth of its batch as rejected. */
final class RejectedRows {
  private RejectedRows() {}

  /** Makes one such run, and returns its id. */
  static String sync(Lab lab, String table) throws Exception {
    String run = lab.sync(prepare(lab, table));
    lab.sink().reject(0);
    return run;
  }

  static void time(Lab lab, String table, Line line) throws Exception {
    lab.timeOnce(line, true, prepare(lab, table));
    lab.sink().reject(0);
  }

  private static Tally prepare(Lab lab, String table) throws Exception {
    lab.connect(
        """
        table: %s
        max_rejected: 100%%
        target: {batch_size: 1000, upsert: {path: /upsert}, %s}"""
            .formatted(table, Sink.ROW_ERRORS));
    lab.sink().reject(10);
    return lab.warehouse().tally(table + " where id % 100 >= 10");
  }
}
