package io.backhaul.bench;

/** A later run of a query model, which is evaluated once and then compared. */
final class ChangedQuery implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Line line = lab.timeChanges("1% changed, query model", "query: select * from customers\n");
    lab.report().judgeInF(line, 1.1, 0.7);
  }
}
