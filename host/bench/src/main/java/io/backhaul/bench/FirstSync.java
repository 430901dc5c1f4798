package io.backhaul.bench;

/** Every customer, in batches of 1,000. */
final class FirstSync implements Scenario {
  private static final String WORK = "First sync";

  @Override
  public void run(Lab lab) throws Exception {
    Line line = line(lab);
    lab.report().judgeInF(line, 1.5, 0.85);
    new Baseline("customers", 1000, 4).time(lab, line);
  }

  /** Other scenarios compare themselves with it, so it is measured by the first that asks. */
  static Line line(Lab lab) throws Exception {
    return lab.report().once(WORK, () -> lab.timeFirst(WORK, "customers", "", Lab.MIRROR));
  }
}
