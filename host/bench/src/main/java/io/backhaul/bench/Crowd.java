package io.backhaul.bench;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Two hundred connections whose first runs fall due in the same minute. */
final class Crowd implements Scenario {
  private static final int CONNECTIONS = 200;
  private static final int ROWS = 1000;

  /** Half of what PostgreSQL allows by default. */
  private static final int MOST_SESSIONS = 50;

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @Override
  public void run(Lab lab) throws Exception {
    Customers.create(lab.warehouse(), "crowd", ROWS);
    lab.connect("table: crowd\n" + Lab.MIRROR);
    Instant due = Instant.now().plusSeconds(70).truncatedTo(ChronoUnit.MINUTES);
    lab.backhaul().apply(definitions(due.atZone(ZoneOffset.UTC)));
    Thread.sleep(Math.max(0, Duration.between(Instant.now(), due).toMillis()));

    Timings lists = new Timings();
    Timings overviews = new Timings();
    List<JsonObject> ended = List.of();
    try (Warehouse.Peak sessions = lab.warehouse().watchSessions()) {
      while (ended.size() < CONNECTIONS) {
        if (Instant.now().isAfter(due.plus(PATIENCE))) {
          throw new IllegalStateException(
              "Only %d of the scheduled runs have ended".formatted(ended.size()));
        }
        time(lab, "/overview", overviews);
        ended =
            time(lab, "/runs?limit=" + CONNECTIONS, lists)
                .getJsonArray("items")
                .getValuesAs(JsonObject.class)
                .stream()
                .filter(
                    run ->
                        run.getString("trigger").equals("schedule") && !run.isNull("finished_at"))
                .toList();
        Thread.sleep(200);
      }
      check(lab, ended, sessions.most());
      lab.report()
          .add("%d connections due at once".formatted(CONNECTIONS))
          .note(
              "all passed in %.1f s; at most %d warehouse connections"
                  .formatted(
                      Duration.between(due, Instant.now()).toMillis() / 1000.0, sessions.most()));
    }
    lab.report().add("Meanwhile, list 200 runs").mustAnswerWithin(lists, 0.25);
    lab.report().add("Meanwhile, the overview").mustAnswerWithin(overviews, 0.25);
  }

  private static JsonObject time(Lab lab, String path, Timings timings) throws IOException {
    long start = System.nanoTime();
    JsonObject answer = lab.backhaul().get(path);
    timings.add(Timings.since(start));
    return answer;
  }

  private static void check(Lab lab, List<JsonObject> runs, int sessions) throws SQLException {
    for (JsonObject run : runs) {
      if (!run.getBoolean("passed")) {
        throw new IllegalStateException("A scheduled run is " + run);
      }
    }
    Tally each = lab.warehouse().tally("crowd");
    lab.sink().take().require(new Tally(CONNECTIONS * each.rows(), CONNECTIONS * each.sumOfIds()));
    if (sessions > MOST_SESSIONS) {
      throw new IllegalStateException(
          "The host had %d connections to the warehouse".formatted(sessions));
    }
  }

  /** The cron names the day too, so that they do not run again during a later scenario. */
  private static String definitions(ZonedDateTime due) {
    StringBuilder yaml = new StringBuilder("connections:\n");
    for (int number = 0; number < CONNECTIONS; number++) {
      yaml.append("  crowd_%d:\n".formatted(number))
          .append(
              """
              source: warehouse
              destination: sink
              table: crowd
              primary_key: id
              schedule: {cron: "%d %d %d %d *", zone: UTC}
              %s"""
                  .formatted(
                      due.getMinute(),
                      due.getHour(),
                      due.getDayOfMonth(),
                      due.getMonthValue(),
                      Lab.MIRROR)
                  .indent(4));
    }
    return yaml.toString();
  }
}
