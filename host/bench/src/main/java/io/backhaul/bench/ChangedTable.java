package io.backhaul.bench;

/** Later runs of a table model, which compare every row, and the space that twenty leave behind. */
final class ChangedTable implements Scenario {
  private static final String WORK = "1% changed, table model";
  private static final String MODEL = "table: customers\n";
  private static final int RUNS = 20;

  @Override
  public void run(Lab lab) throws Exception {
    // Before the edits, whose dead rows would make a copy seem larger.
    long model = lab.warehouse().bytes("public", "^customers$");
    lab.report().judgeInF(lab.timeChanges(WORK, MODEL), 0.8, 0.5);
    int runs = lab.repeat() + 1;
    for (; runs < RUNS; runs++) {
      lab.sync(lab.change("customers", runs));
    }
    lab.warehouse().settle();
    long own = lab.warehouse().bytes(Lab.schema(), "_" + Lab.CONNECTION + "_");
    long log = lab.warehouse().bytes(Lab.schema(), "^sync_(run|operation|outcome)$");
    String work = "Space after %d runs at 1%%".formatted(runs);
    lab.report().judge(work, (double) own / model, new Bound("copies", 1.5, 1.25));
    lab.report()
        .add(work)
        .note(
            "model %.1f MB; the connection's tables %.1f MB; sync_log's %.1f MB, or %.2f copies"
                .formatted(model / 1e6, own / 1e6, log / 1e6, (double) log / model));
  }

  static Line line(Lab lab) throws Exception {
    return lab.report().once(WORK, () -> lab.timeChanges(WORK, MODEL));
  }
}
