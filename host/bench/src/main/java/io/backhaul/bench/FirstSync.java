package io.backhaul.bench;

/** Every customer, in batches of 1,000. */
final class FirstSync implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    lab.timeFirst("First sync", "customers", Lab.MIRROR).mustReach(2);
  }
}
