package io.backhaul.bench;

/** A first sync in which each answer lists a tenth of its batch as rejected. */
final class RejectedRows implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Tally accepted = lab.warehouse().tally("customers where id % 100 >= 10");
    lab.sink().reject(10);
    lab.time(
        "First sync, 10% rejected",
        round -> {
          lab.connect(
              """
          table: customers
          max_rejected: 100%%
          target: {batch_size: 1000, upsert: {path: /upsert}, %s}"""
                  .formatted(Sink.ROW_ERRORS));
          return accepted;
        });
    lab.sink().reject(0);
  }
}
