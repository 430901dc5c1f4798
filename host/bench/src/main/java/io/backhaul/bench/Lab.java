package io.backhaul.bench;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What scenarios work with. It has one connection at a time.
 *
 * @param rows the size of the table {@code customers}
 * @param repeat how many timings make a median
 */
record Lab(Warehouse warehouse, Backhaul backhaul, Sink sink, Report report, int rows, int repeat) {
  static final String BATCHES =
      "target: {batch_size: 1000, upsert: {path: /upsert}, delete: {path: /delete}}\n";
  static final String MIRROR = "mode: mirror\n" + BATCHES;

  static final String CONNECTION = "measured";
  private static final AtomicInteger SCHEMA = new AtomicInteger();

  /** Sets up one run, outside the timing, and returns what must arrive. */
  interface Preparation {
    Tally prepare(int round) throws Exception;
  }

  /** The state schema of the current connection. */
  static String schema() {
    return "state_" + SCHEMA.get();
  }

  /** Takes the server through first and later runs, so that its code is compiled. */
  void warmUp() throws Exception {
    Customers.create(warehouse, "warm_up", 20_000);
    connect("table: warm_up\n" + MIRROR);
    sync(warehouse.tally("warm_up"));
    for (int round = 0; round < 20; round++) {
      sync(Customers.change(warehouse, "warm_up", round, "seats = seats + 1"));
    }
    backhaul.run(CONNECTION);
  }

  /**
   * Defines the connection, whose key is {@code id}, on a new state schema. So every first sync
   * starts alike. A run of one row migrates the schema, which a source does only once.
   */
  void connect(String lines) throws IOException, InterruptedException, SQLException {
    // The server tidies the schema after a run has ended.
    warehouse.settle();
    warehouse.execute("drop schema if exists " + schema() + " cascade");
    backhaul.apply(
        """
        sources:
          warehouse: {type: postgres, host: 127.0.0.1, port: %d, database: postgres, user: postgres,
                      state_schema: state_%d}
        destinations:
          sink: {type: http, base_url: "http://127.0.0.1:%d"}
        connections:
          primer: {source: warehouse, destination: sink, primary_key: id, query: select 99 as id,
                   target: {upsert: {path: /upsert}}}
          %s:
            source: warehouse
            destination: sink
            primary_key: id
        %s"""
            .formatted(
                warehouse.port(),
                SCHEMA.incrementAndGet(),
                sink.port(),
                CONNECTION,
                lines.indent(4)));
    check(backhaul.trigger("primer"), new Tally(1, 99));
  }

  /** Runs the connection on the server, untimed, and returns the run's id. */
  String sync(Tally expected) throws IOException {
    return check(backhaul.trigger(CONNECTION), expected).getString("id");
  }

  /** Times first syncs of a whole table. */
  Report.Line timeFirst(String work, String table, String lines) throws Exception {
    Tally all = warehouse.tally(table);
    return time(
        work,
        round -> {
          connect("table: " + table + "\n" + lines);
          return all;
        });
  }

  /** Times later runs of a mirror of the customers, of which a hundredth changes each time. */
  Report.Line timeChanges(String work, String model) throws Exception {
    connect(model + MIRROR);
    sync(warehouse.tally("customers"));
    return time(
        work, round -> Customers.change(warehouse, "customers", round, "seats = seats + 1"));
  }

  /** After an untimed run, times runs on the server and in a process of their own, by turns. */
  Report.Line time(String work, Preparation preparation) throws Exception {
    Report.Line line = report.add(work);
    sync(preparation.prepare(0));
    for (int round = 1; round <= 2 * repeat; round++) {
      timeOnce(line, round % 2 == 1, preparation.prepare(round));
    }
    return line;
  }

  void timeOnce(Report.Line line, boolean served, Tally expected) throws Exception {
    warehouse.settle();
    long start = System.nanoTime();
    JsonObject run = served ? backhaul.trigger(CONNECTION) : backhaul.run(CONNECTION);
    double seconds = Timings.since(start);
    check(run, expected);
    (served ? line.served : line.process).add(seconds);
    System.out.printf(
        "%s, %s: %.3f s; %s; %,d rows queried, %,d delivered%n",
        line.work,
        served ? "serve" : "run",
        seconds,
        phases(run),
        run.getJsonObject("counts").getInt("queried"),
        expected.rows());
  }

  private JsonObject check(JsonObject run, Tally expected) {
    if (!run.getBoolean("passed")
        || run.getJsonObject("counts").getInt("succeeded") != expected.rows()) {
      throw new IllegalStateException("Expected %s, but the run is %s".formatted(expected, run));
    }
    sink.take().require(expected);
    return run;
  }

  private static String phases(JsonObject run) {
    StringJoiner text = new StringJoiner(", ");
    for (JsonObject phase : run.getJsonArray("phases").getValuesAs(JsonObject.class)) {
      Duration took =
          Duration.between(
              Instant.parse(phase.getString("started_at")),
              Instant.parse(phase.getString("finished_at")));
      text.add("%s %.3f".formatted(phase.getString("name"), took.toMillis() / 1000.0));
    }
    return text.toString();
  }
}
