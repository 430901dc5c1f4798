package io.backhaul.bench;

/** One request for each row, to a sink that answers at once. */
final class SingleRequests implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Line ours = time(lab, "One request a row", lab.rows() / 5, "");
    Line camel = new Baseline("singles", 1, 8).time(lab, ours);
    lab.report().judge(ours.work, rate(ours) / rate(camel), new Bound("x Camel's rate", 1.3, 2));
    ours.note(rates(ours));
    camel.note(rates(camel) + "; " + camel.note());
  }

  /** Makes the table {@code singles}, and times its first sync. */
  static Line time(Lab lab, String work, int rows, String destination) throws Exception {
    Customers.create(lab.warehouse(), "singles", rows);
    return lab.timeFirst(
        "%s, %,d rows".formatted(work, rows),
        "singles",
        destination,
        "target: {upsert: {path: /upsert}}");
  }

  static double rate(Line line) {
    return line.traffic.requests() / line.served.median();
  }

  static String rates(Line line) {
    return "%,.0f/s warm, %,.0f/s as a process"
        .formatted(rate(line), line.traffic.requests() / line.process.median());
  }
}
