package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static io.backhaul.run.Status.COMPLETED;
import static io.backhaul.run.Status.FAILED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.json.Records;
import io.backhaul.run.Counts;
import io.backhaul.run.Plan;
import io.backhaul.run.Run;
import io.backhaul.sync.Scope;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A fresh {@link Rig} for each test, and short words for what a user does and sees. */
abstract class Scenario {
  static final String BATCHES = batchesOf(10);
  static final String UPSERT = TABLE + BATCHES;
  static final String MIRROR = UPSERT + "mode: mirror\n";

  /** One row a request, with a path for each operation. */
  static final String ENDPOINTS =
      "target: {insert: {path: /insert}, update: {path: /update}, delete: {method: POST, path: /delete}}\n";

  final Rig rig = new Rig();
  final FakeApi api = rig.api;

  @AfterEach
  void closeRig() throws IOException {
    rig.close();
  }

  /** Creates the customers, defines the connection, and delivers them all. */
  Run synced(int rows, String connection) {
    rig.withCustomers(rows).define(connection);
    return run("added=%d succeeded=%d".formatted(rows, rows));
  }

  void sql(String statements) {
    rig.db.execute(statements);
  }

  List<String> rows(String query) {
    return rig.db.rows(query);
  }

  /** Runs, and expects these counts as {@link #text} writes them, and a plan that foretold them. */
  Run run(String counts) {
    return run(Scope.NORMAL, counts);
  }

  Run run(Scope scope, String counts) {
    Plan plan = rig.host().trials().plan(ID, scope);
    Run run = rig.run(scope);
    assertThat(run.error()).isEmpty();
    assertThat(text(run.counts())).isEqualTo(counts);
    assertThat(plan.counts())
        .as("the plan")
        .usingRecursiveComparison()
        .ignoringFields("succeeded", "rejected", "unsent")
        .isEqualTo(run.counts());
    assertThat(plan.held()).as("the plan's held deletes").isEqualTo(run.held());
    return run;
  }

  void runSendsNothing() {
    assertThat(run("").status()).isEqualTo(COMPLETED);
    assertThat(api.requests()).isEmpty();
  }

  /** Runs, expects a failure before any request, and returns its message. */
  String failure() {
    Run run = rig.run();
    assertThat(run.status()).isEqualTo(FAILED);
    assertThat(api.requests()).isEmpty();
    return run.error().orElseThrow();
  }

  /** Answers 422 to each request that matches, and applies the others. */
  void reject(Predicate<Request> which) {
    api.behave(request -> which.test(request) ? Answer.of(422, "Refused") : api.apply(request));
  }

  void rejectId(String id) {
    reject(request -> request.ids().contains(id));
  }

  /** The latest run's rows, each as its request's path and its value of the field. */
  List<String> sent(String field) {
    return api.requests().stream()
        .flatMap(request -> request.values(field).stream().map(it -> request.path() + " " + it))
        .toList();
  }

  List<String> bodies() {
    return api.requests().stream().map(Request::body).toList();
  }

  /** The run's export, each row as these members joined by |. */
  List<String> exported(Run run, String... members) {
    return rig.exported(run).stream()
        .map(row -> Stream.of(members).map(it -> FakeApi.text(row.get(it))).collect(joining("|")))
        .toList();
  }

  /** The contents of the state schema, less the token that each attempt at a run renews. */
  List<String> state() {
    return rows(
        """
        select tablename, regexp_replace(
          query_to_xml('table _backhaul.' || tablename, true, true, '')::text, '<fence>[^<]*', '', 'g')
        from pg_tables where schemaname = '_backhaul' order by 1""");
  }

  static String snapshot(Run run) {
    return "_backhaul.snapshot_customers_" + run.id();
  }

  /** The counts that are not zero, other than queried and unchanged, as in "added=2 unsent=2". */
  static String text(Counts counts) {
    return Records.toJson(counts).asJsonObject().entrySet().stream()
        .filter(it -> !Set.of("queried", "unchanged").contains(it.getKey()))
        .map(it -> it.getKey() + "=" + it.getValue())
        .filter(it -> !it.endsWith("=0"))
        .collect(joining(" "));
  }
}
