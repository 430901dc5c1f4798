package io.backhaul.bench;

/** A first sync of ten times the customers, on the same server and so in the same heap. */
final class Tenfold implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Line once = FirstSync.line(lab);
    Warehouse warehouse = lab.warehouse();
    // Copies under new ids, and unlogged, since making the rows would take longer than the sync.
    warehouse.execute("create unlogged table tenfold (like customers)");
    for (long copy = 0; copy < 10; copy++) {
      warehouse.execute(
          "insert into tenfold select id + %d, %s from customers order by id"
              .formatted(copy * lab.rows(), String.join(", ", Customers.VALUES)));
    }
    warehouse.execute(
        "alter table tenfold add primary key (id)", "vacuum (freeze, analyze) tenfold");
    lab.connect("table: tenfold\n" + Lab.MIRROR);
    Line line = lab.report().add("First sync, %,d rows".formatted(10L * lab.rows()));
    lab.timeOnce(line, true, warehouse.tally("tenfold"));
    lab.report()
        .judge(
            "Ten times the rows",
            line.served.median() / once.served.median(),
            new Bound("x the time", 12, 10));
    warehouse.execute("drop table tenfold");
  }
}
