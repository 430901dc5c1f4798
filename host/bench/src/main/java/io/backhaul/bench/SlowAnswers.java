package io.backhaul.bench;

/** One request for each row, to a sink that takes 20 ms, with 256 in flight. */
final class SlowAnswers implements Scenario {
  private static final int MILLIS = 20;
  private static final int IN_FLIGHT = 256;
  private static final int CEILING = IN_FLIGHT * 1000 / MILLIS;

  @Override
  public void run(Lab lab) throws Exception {
    lab.sink().delay(MILLIS);
    Line ours =
        SingleRequests.time(
            lab,
            "%d ms, %d in flight".formatted(MILLIS, IN_FLIGHT),
            lab.rows() / 10,
            "concurrency: " + IN_FLIGHT);
    Line camel = new Baseline("singles", 1, IN_FLIGHT).time(lab, ours);
    lab.sink().delay(0);
    lab.report()
        .judge(ours.work, percent(ours), new Bound("%% of %,d/s".formatted(CEILING), 85, 95));
    ours.note(describe(ours));
    camel.note(describe(camel) + "; " + camel.note());
  }

  private static double percent(Line line) {
    return 100 * SingleRequests.rate(line) / CEILING;
  }

  private static String describe(Line line) {
    return "%.0f%% of the ceiling: %s".formatted(percent(line), SingleRequests.rates(line));
  }
}
