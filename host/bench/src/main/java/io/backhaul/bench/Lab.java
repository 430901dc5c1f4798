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
record Lab(
    Workspace workspace,
    Warehouse warehouse,
    Backhaul backhaul,
    Sink sink,
    Report report,
    int rows,
    int repeat) {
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
      sync(change("warm_up", round));
    }
    backhaul.run(CONNECTION);
  }

  /** The same, on another PostgreSQL. */
  Lab on(Warehouse other) {
    return new Lab(workspace, other, backhaul, sink, report, rows, repeat);
  }

  void connect(String lines) throws IOException, InterruptedException, SQLException {
    connect("id", "", lines);
  }

  /**
   * Defines the connection on a new state schema. So every first sync starts alike. A run of one
   * row migrates the schema, which a source does only once.
   *
   * @param destination more settings of the sink, as in a YAML flow mapping
   */
  void connect(String key, String destination, String lines)
      throws IOException, InterruptedException, SQLException {
    // The server tidies the schema after a run has ended.
    warehouse.settle();
    warehouse.execute("drop schema if exists " + schema() + " cascade");
    backhaul.apply(
        """
        sources:
          warehouse: {type: postgres, host: 127.0.0.1, port: %d, database: postgres, user: postgres,
                      state_schema: state_%d}
        destinations:
          sink: {type: http, base_url: "http://127.0.0.1:%d", %s}
        connections:
          primer: {source: warehouse, destination: sink, primary_key: id, query: select 99 as id,
                   target: {upsert: {path: /upsert}}}
          %s:
            source: warehouse
            destination: sink
            primary_key: %s
        %s"""
            .formatted(
                warehouse.port(),
                SCHEMA.incrementAndGet(),
                sink.port(),
                destination,
                CONNECTION,
                key,
                lines.indent(4)));
    check(backhaul.trigger("primer"), new Tally(1, 99));
  }

  /** Runs the connection on the server, untimed, and returns the run's id. */
  String sync(Tally expected) throws IOException {
    return check(backhaul.trigger(CONNECTION), expected).getString("id");
  }

  /** Changes a hundredth of a table's rows. */
  Tally change(String table, int round) throws SQLException {
    return Customers.change(warehouse, table, round, Customers.EDIT);
  }

  /** Times first syncs of a whole table, after an untimed one such as the baseline gets. */
  Line timeFirst(String work, String table, String destination, String lines) throws Exception {
    Tally all = warehouse.tally(table);
    Preparation anew =
        round -> {
          connect("id", destination, "table: " + table + "\n" + lines);
          return all;
        };
    sync(anew.prepare(0));
    return time(work, anew);
  }

  /** Times later runs of a mirror of the customers, of which a hundredth changes each time. */
  Line timeChanges(String work, String model) throws Exception {
    connect(model + MIRROR);
    sync(warehouse.tally("customers"));
    return time(work, round -> change("customers", round));
  }

  /**
   * Times rounds 0 to {@code repeat}: the last in a process of its own, the others on the server.
   */
  Line time(String work, Preparation preparation) throws Exception {
    Line line = report.add(work);
    for (int round = 0; round <= repeat; round++) {
      timeOnce(line, round < repeat, preparation.prepare(round));
    }
    return line;
  }

  void timeOnce(Line line, boolean served, Tally expected) throws Exception {
    warehouse.settle();
    Traffic before = sink.traffic();
    long start = System.nanoTime();
    JsonObject run = served ? backhaul.trigger(CONNECTION) : backhaul.run(CONNECTION);
    double seconds = Timings.since(start);
    check(run, expected);
    (served ? line.served : line.process).add(seconds);
    line.traffic = sink.traffic().since(before);
    System.out.printf(
        "%s, %s: %.3f s; %s; %,d rows queried, %,d delivered%n",
        line.work,
        served ? "serve" : "run",
        seconds,
        phases(run),
        run.getJsonObject("counts").getInt("queried"),
        expected.rows());
  }

  static void requireDelivered(JsonObject run, long rows) {
    if (!run.getBoolean("passed") || run.getJsonObject("counts").getInt("succeeded") != rows) {
      throw new IllegalStateException("Expected %d rows, but the run is %s".formatted(rows, run));
    }
  }

  private JsonObject check(JsonObject run, Tally expected) {
    requireDelivered(run, expected.rows());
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
