package io.backhaul.bench;

/** One request for each row, to a sink that answers at once. */
final class SingleRequests implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    int rows = lab.rows() / 5;
    Customers.create(lab.warehouse(), "singles", rows);
    Report.Line line =
        lab.timeFirst(
            "One request a row, %,d rows".formatted(rows),
            "singles",
            "target: {upsert: {path: /upsert}}");
    line.note(
        "%,.0f requests/s; %,.0f by run"
            .formatted(rows / line.served.median(), rows / line.process.median()));
  }
}
