package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.spi.Json;
import io.backhaul.sync.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * One host and one fake HubSpot for a class. Each test has its own account, table and connection.
 */
abstract class HubSpotScenario {
  static final String KEY = "auth: {key: %s}".formatted(FakeHubSpot.KEY);
  static final String OAUTH =
      "auth: {type: oauth2, client_id: %s, client_secret: %s, refresh_token: %s}"
          .formatted(FakeHubSpot.CLIENT_ID, FakeHubSpot.CLIENT_SECRET, FakeHubSpot.REFRESH_TOKEN);
  static final String BY_EMAIL = "target: {object: contacts, match_on: email}";

  static Rig rig;
  static FakeHubSpot hubSpot;
  private static int count;

  /** Of the connection, its destination and its table. */
  final String id = "crm" + ++count;

  @BeforeAll
  static void start() {
    rig = new Rig();
    hubSpot = new FakeHubSpot();
  }

  @AfterAll
  static void stop() throws IOException {
    rig.close();
    hubSpot.close();
  }

  @BeforeEach
  void openAnEmptyAccount() {
    hubSpot.reset();
  }

  /** The word model stands for this test's table. */
  void sql(String statements) {
    rig.db.execute(statements.replace("model", id));
  }

  /** The columns are id, email and firstname, as in 1, u1@example.com and Name 1. */
  void people(int rows) {
    sql(
        "create table model as select g as id, 'u' || g || '@example.com' as email, 'Name ' || g as firstname from generate_series(1, %d) g"
            .formatted(rows));
  }

  void mirrorPeople(String destination, String target) {
    define(destination, target + ", mapping: {email: email, firstname: firstname}");
  }

  /** A mirror. Both arguments are the members of a YAML flow mapping. */
  void define(String destination, String connection) {
    define(id, destination, connection);
  }

  void define(String name, String destination, String connection) {
    String yaml =
        """
        sources:
          warehouse: {type: postgres, host: 127.0.0.1, port: %d, database: %s, user: postgres}
        destinations:
          %s: {type: hubspot, base_url: '%s', backoff: 1ms, %s}
        connections:
          %s: {source: warehouse, destination: %s, table: %s, primary_key: id, mode: mirror,
               delete_guard: {percent: 100}, %s}
        """
            .formatted(
                rig.db.port(),
                rig.db.name(),
                id + "_hub",
                hubSpot.url(),
                destination,
                name,
                id + "_hub",
                name,
                connection);
    try {
      rig.host()
          .definitions()
          .apply(Files.writeString(rig.folder.resolve(name + ".yaml"), yaml), Map.of());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  Run run() {
    hubSpot.forgetCalls();
    return rig.run(Trigger.of(id, "cli", Scope.NORMAL));
  }

  Run run(String counts) {
    Run run = run();
    assertThat(run.error()).isEmpty();
    assertThat(Scenario.text(run.counts())).as(() -> failures(run).toString()).isEqualTo(counts);
    return run;
  }

  /** Runs, expects a failure that blames no row, and returns its message. */
  String failure() {
    Run run = run();
    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.counts().rejected()).isZero();
    return run.error().orElseThrow();
  }

  /** The rows that did not succeed, as key|code|reason. */
  List<String> failures(Run run) {
    return rig.exported(run).stream()
        .filter(row -> !Json.text(row, "status").equals("succeeded"))
        .map(
            row ->
                Stream.of("primary_key", "error_code", "error_reason")
                    .map(member -> Json.text(row, member))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  static Map<String, String> contact(String email) {
    return hubSpot.find("contacts", "email", email).orElseThrow();
  }

  static String idOf(Map<String, String> record) {
    return record.get("hs_object_id");
  }

  static List<String> values(String object, String property) {
    return hubSpot.records(object).stream().map(it -> it.getOrDefault(property, "")).toList();
  }

  static List<String> emails() {
    return values("contacts", "email");
  }
}
