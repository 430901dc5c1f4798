package io.backhaul.snowflake;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Rig;
import io.backhaul.json.Records;
import io.backhaul.run.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** One host and one stand-in for a class, since the driver is slow to load. */
abstract class OnSnowflake {
  static final String ID = Rig.ID;
  static final String UPSERT = "table: $M.customers\nprimary_key: id\n" + Rig.batchesOf(1000);
  static final String MIRROR = UPSERT + "mode: mirror\n";

  static Rig rig;
  static StandIn standIn;

  final FakeApi api = rig.api;
  Account account;

  @BeforeAll
  static void start() throws IOException, SQLException {
    rig = new Rig();
    standIn = new StandIn();
  }

  @AfterAll
  static void stop() throws IOException, SQLException {
    rig.close();
    standIn.close();
  }

  String url() {
    return Account.url(standIn);
  }

  @BeforeEach
  void freshSchemas() {
    account = new Account(rig, url(), "60s");
    api.records.clear();
    api.knowsRecordsBy("ID");
    api.heal();
  }

  @AfterEach
  void nothingWasDoneThatSnowflakeWouldPunish() {
    standIn.watcher = statement -> {};
    account.close();
    List<String> faults = List.copyOf(standIn.faults);
    standIn.faults.clear();
    assertThat(faults).isEmpty();
  }

  /** The table customers (id, email, plan), with the ids from 1. */
  void customers(int rows) {
    String digit =
        "(select 0 as d"
            + " union all select %d".repeat(9).formatted(1, 2, 3, 4, 5, 6, 7, 8, 9)
            + ")";
    account.rows(
        "create table $M.customers (id number primary key, email varchar, plan varchar)",
        """
        insert into $M.customers select n, 'user' || n || '@example.com', 'free' from (
          select 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d as n
          from %1$s a, %1$s b, %1$s c, %1$s e, %1$s f) numbers where n <= %2$d"""
            .formatted(digit, rows));
  }

  void define(String connection) {
    define("app", connection);
  }

  void define(String destination, String connection) {
    String yaml =
        """
        destinations:
          app: {type: http, base_url: "%s", backoff: 1ms}
        connections:
          customers:
            source: warehouse
            destination: %s
        %s"""
            .formatted(api.url(), destination, account.expand(connection).indent(4));
    try {
      rig.host()
          .definitions()
          .apply(Files.writeString(rig.folder.resolve("sync.yaml"), yaml), Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs, and expects these counts, of those that are not zero, as in "added=2 succeeded=2". */
  Run run(String counts) {
    Run run = rig.run();
    assertThat(run.error()).isEmpty();
    assertThat(
            Records.toJson(run.counts()).asJsonObject().entrySet().stream()
                .map(it -> it.getKey() + "=" + it.getValue())
                .filter(it -> !it.matches("(queried|unchanged)=.*|.*=0"))
                .collect(joining(" ")))
        .isEqualTo(counts);
    return run;
  }

  /** Answers 422 to each request with this value in this field, and applies the others. */
  void reject(String field, String value) {
    api.behave(
        it -> it.values(field).contains(value) ? Answer.of(422, "Can't \\ won't") : api.apply(it));
  }

  /** What the service holds, each record as these fields joined by |. */
  List<String> held(String... fields) {
    return api.records.values().stream()
        .map(it -> Stream.of(fields).map(name -> FakeApi.text(it.get(name))).collect(joining("|")))
        .sorted()
        .toList();
  }

  /** The names in the state schema that start so. */
  List<String> objects(String prefix) {
    return account
        .rows(
            "select table_name from information_schema.tables where table_schema = '$S' order by 1")
        .stream()
        .filter(name -> name.startsWith(prefix))
        .toList();
  }

  static String snapshot(Run run) {
    return "$S.snapshot_customers_" + run.id();
  }
}
