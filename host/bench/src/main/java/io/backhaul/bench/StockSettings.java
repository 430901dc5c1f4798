package io.backhaul.bench;

/** The first sync and a later run, on a second PostgreSQL that nobody has tuned. */
final class StockSettings implements Scenario {
  @Override
  public void run(Lab tuned) throws Exception {
    Line plainFirst = FirstSync.line(tuned);
    Line plainLater = ChangedTable.line(tuned);
    tuned.warehouse().settle();
    Warehouse warehouse = tuned.workspace().warehouse(Warehouse.STOCK);
    Lab lab = tuned.on(warehouse);
    Customers.create(warehouse, "customers", lab.rows());
    Floor floor = new Floor(warehouse);
    floor.measure(lab.repeat());
    lab.report().state("Stock " + warehouse.requireSettings());
    lab.report().state("Stock " + floor.describe());

    lab.connect("table: customers\n" + Lab.MIRROR);
    time(lab, floor, "first sync", warehouse.tally("customers"), plainFirst);
    time(lab, floor, "1% changed", lab.change("customers", 0), plainLater);

    warehouse.settle();
    tuned.connect("table: customers\n" + Lab.MIRROR);
    warehouse.stop();
  }

  private static void time(Lab lab, Floor floor, String work, Tally expected, Line plain)
      throws Exception {
    Line line = new Line("Stock PostgreSQL, " + work);
    lab.timeOnce(line, true, expected);
    line.note("%.2f of its own F".formatted(line.served.median() / floor.seconds()));
    lab.report().compare(line, plain);
  }
}
