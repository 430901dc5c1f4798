package io.backhaul.bench;

/** A first sync so small that fixed costs are all there is. */
final class SmallSync implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Customers.create(lab.warehouse(), "few", 1000);
    lab.timeFirst("First sync, 1,000 rows", "few", Lab.MIRROR);
  }
}
