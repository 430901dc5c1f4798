package io.backhaul.bench;

/** A later run of a table model, which compares every row. */
final class ChangedTable implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    lab.timeChanges("1% changed, table model", "table: customers\n").mustReach(1.2);
  }
}
