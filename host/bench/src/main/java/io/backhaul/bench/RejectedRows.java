package io.backhaul.bench;

/** A first sync in which each answer lists a tenth of its batch as rejected. */
final class RejectedRows implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    lab.time("First sync, 10% rejected", round -> prepare(lab));
    lab.sink().reject(0);
  }

  /** Makes one such run, and returns its id. */
  static String syncOnce(Lab lab) throws Exception {
    String run = lab.sync(prepare(lab));
    lab.sink().reject(0);
    return run;
  }

  private static Tally prepare(Lab lab) throws Exception {
    lab.sink().reject(10);
    lab.connect(
        """
        table: customers
        max_rejected: 100%%
        target: {batch_size: 1000, upsert: {path: /upsert}, %s}"""
            .formatted(Sink.ROW_ERRORS));
    return lab.warehouse().tally("customers where id % 100 >= 10");
  }
}
