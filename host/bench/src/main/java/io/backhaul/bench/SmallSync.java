package io.backhaul.bench;

/** A first sync so small that fixed costs are all there is. */
final class SmallSync implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Customers.create(lab.warehouse(), "few", 1000);
    Line line = lab.timeFirst("First sync, 1,000 rows", "few", "", Lab.MIRROR);
    // Here the process has a bound too, so it gets a median.
    for (int round = 1; round < lab.repeat(); round++) {
      lab.connect("table: few\n" + Lab.MIRROR);
      lab.timeOnce(line, false, lab.warehouse().tally("few"));
    }
    Report report = lab.report();
    report.judge("1,000 rows, trigger to finished", line.served.median(), new Bound("s", 0.3, 0.1));
    report.judge("1,000 rows, whole process", line.process.median(), new Bound("s", 2.5, 1.2));
  }
}
