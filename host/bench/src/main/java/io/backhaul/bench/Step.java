package io.backhaul.bench;

import jakarta.json.JsonObject;

/** A run that is timed on a shape's table. Those of a shape follow each other. */
enum Step {
  FIRST("first sync"),
  REJECTED("first sync, 10% rejected"),
  FEW_CHANGED("1% changed"),
  MANY_CHANGED("20% changed"),
  ALL_CHANGED("everything changed"),
  /** As many as the default guard lets through with room to spare. */
  MANY_DELETED("20% deleted"),
  PLAN("plan of 1% changed");

  private static final String FIFTH = " where id % 5 = 2";

  final String work;

  Step(String work) {
    this.work = work;
  }

  /** The step of the plain case that sends the same rows. */
  Step plain() {
    return switch (this) {
      case FIRST, REJECTED, ALL_CHANGED -> FIRST;
      case FEW_CHANGED, PLAN -> FEW_CHANGED;
      case MANY_CHANGED, MANY_DELETED -> MANY_CHANGED;
    };
  }

  void time(Lab lab, Shape shape, Line line) throws Exception {
    Warehouse warehouse = lab.warehouse();
    String table = Shape.TABLE;
    String update = "update " + table + " set " + Customers.EDIT;
    switch (this) {
      case FIRST -> lab.timeOnce(line, true, shape.connect(lab));
      case REJECTED -> RejectedRows.time(lab, table, line);
      case FEW_CHANGED -> lab.timeOnce(line, true, lab.change(table, 1));
      case MANY_CHANGED -> lab.timeOnce(line, true, edit(warehouse, update, FIFTH));
      case ALL_CHANGED -> lab.timeOnce(line, true, edit(warehouse, update, ""));
      case MANY_DELETED -> lab.timeOnce(line, true, edit(warehouse, "delete from " + table, FIFTH));
      case PLAN -> plan(lab, line, lab.change(table, 1));
    }
  }

  private static Tally edit(Warehouse warehouse, String statement, String which) throws Exception {
    Tally edited = warehouse.tally(Shape.TABLE + which);
    warehouse.execute(statement + which, "vacuum (analyze) " + Shape.TABLE);
    return edited;
  }

  /** A plan sends nothing, so its traffic is that of the run that it foretells. */
  private static void plan(Lab lab, Line line, Tally changed) throws Exception {
    lab.warehouse().settle();
    Traffic before = lab.sink().traffic();
    long start = System.nanoTime();
    JsonObject plan = lab.backhaul().plan(Lab.CONNECTION);
    line.served.add(Timings.since(start));
    if (plan.getJsonObject("counts").getInt("changed") != changed.rows()) {
      throw new IllegalStateException("Expected %s, but the plan is %s".formatted(changed, plan));
    }
    lab.sync(changed);
    line.traffic = lab.sink().traffic().since(before);
  }
}
