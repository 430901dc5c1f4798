package io.backhaul.bench;

/** A later run that finds its changes by an indexed column. */
final class ChangedByCursor implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Warehouse warehouse = lab.warehouse();
    warehouse.execute(
        "create table stamped as select *, signed_up_at as updated_at from customers",
        "alter table stamped add primary key (id)",
        "create index on stamped (updated_at)",
        "vacuum (freeze, analyze) stamped");
    lab.connect("table: stamped\ncursor: {column: updated_at}\n" + Lab.BATCHES);
    lab.sync(warehouse.tally("stamped"));
    // Each round's changes span a day of their own, so the lookback finds few of the last round's.
    String edit =
        "seats = seats + 1, updated_at = to_timestamp(1735689600 + %d * 86400 + id %% 86400)";
    Line line =
        lab.time(
            "1% changed, indexed cursor",
            round -> Customers.change(warehouse, "stamped", round, edit.formatted(round)));
    lab.report().judgeInF(line, 0.2, 0.1);
    warehouse.execute("drop table stamped");
  }
}
