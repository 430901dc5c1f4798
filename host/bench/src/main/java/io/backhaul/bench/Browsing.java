package io.backhaul.bench;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** Lists, searches and drill-ins on a run with a tenth of its rows rejected, among 10,000 runs. */
final class Browsing implements Scenario {
  private static final int RUNS = 10_000;
  private static final int REQUESTS = 40;
  private static final int WARM_UP = 10;

  private final Random random = new Random(1);

  @Override
  public void run(Lab lab) throws Exception {
    String id = RejectedRows.sync(lab, "customers");
    copyRuns(lab);
    lab.warehouse().settle();
    String run = "/runs/" + id;
    String connection = "/connections/" + Lab.CONNECTION;
    Predicate<JsonObject> some = page -> !page.getJsonArray("items").isEmpty();
    Predicate<JsonObject> none = some.negate();
    Predicate<JsonObject> live = row -> !row.isNull("source_row");
    // The sink rejects the ids that end in 00 to 09.
    time(lab, "List runs", at -> connection + "/runs", some);
    time(
        lab, "List runs, filtered", at -> connection + "/runs?status=held&hide=no_successes", none);
    time(lab, "Error breakdown", at -> run + "/errors", some);
    time(lab, "List succeeded rows", at -> run + "/rows?status=succeeded&cursor=" + at, some);
    time(lab, "List rejected rows", at -> run + "/rows?status=rejected&cursor=" + at, some);
    time(lab, "List unsent rows", at -> run + "/rows?status=unsent", none);
    time(lab, "List rows with no code", at -> run + "/rows?code=none", none);
    time(lab, "Search by key", at -> run + "/rows?key=" + (at + 50), some);
    time(lab, "Open a rejected row", at -> run + "/row?key=" + (at + 5), live);
    time(lab, "Open a succeeded row", at -> run + "/row?key=" + (at + 50), live);
    time(lab, "History of a key", at -> connection + "/history?key=" + (at + 5), some);
  }

  /** Each request is about another place in the run, a multiple of 100. */
  private void time(Lab lab, String work, IntFunction<String> path, Predicate<JsonObject> right)
      throws IOException {
    Timings timings = new Timings();
    for (int request = -WARM_UP; request < REQUESTS; request++) {
      String asked = path.apply(100 * random.nextInt(lab.rows() / 100 - 2));
      long start = System.nanoTime();
      JsonObject answer = lab.backhaul().get(asked);
      if (request >= 0) {
        timings.add(Timings.since(start));
      }
      if (!right.test(answer)) {
        throw new IllegalStateException(asked + " answered " + answer);
      }
    }
    lab.report().add(work).mustAnswerWithin(timings, 0.1);
  }

  /** Copies of real runs' records, since making 10,000 runs would take many minutes. */
  private static void copyRuns(Lab lab) throws SQLException {
    try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + lab.backhaul().store());
        Statement sql = store.createStatement()) {
      sql.execute("pragma busy_timeout = 30000");
      sql.execute(
          """
          create temp table copies as
          with recursive n(i) as (select 1 union all select i + 1 from n where i < %d)
          select run.* from n, (select * from run order by id desc limit 1) run"""
              .formatted(RUNS));
      sql.execute("update copies set id = printf('%013d', rowid)");
      sql.execute("insert into run select * from copies");
    }
    lab.warehouse()
        .execute(
            """
            create temp table copies as
              select r.*, i from %1$s.sync_run r, generate_series(1, %2$d) i where connection_id = 'primer';
            update copies set run_no = 1000 + i, sync_run_id = lpad(i::text, 13, '0');
            alter table copies drop i;
            insert into %1$s.sync_run overriding system value table copies;
            insert into %1$s.sync_operation (id, operation, presence, primary_key)
              select (run_no::bigint << 32) + i, 1, 2, i from copies, generate_series(0, 99) i;
            drop table copies;
            analyze %1$s.sync_run, %1$s.sync_operation"""
                .formatted(Lab.schema(), RUNS));
  }
}
