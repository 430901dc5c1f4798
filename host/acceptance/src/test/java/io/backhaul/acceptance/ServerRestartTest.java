package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.count;
import static io.backhaul.acceptance.Faults.eventually;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.run.Phase;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.spi.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One run of the packaged server is stopped in each of its phases in turn. */
@Timeout(300)
class ServerRestartTest {
  private static final int ROWS = 1000;
  private static final int BATCH = 10;
  private static final int CONCURRENCY = 4;
  private static final String TOKEN = "the-admin-token-of-this-test-0123456789";
  private static final Pattern LISTENING = Pattern.compile("listening on (\\S+)\n");

  private final Rig rig = new Rig().withCustomers(ROWS);
  private final FakeApi api = rig.api;
  private final HttpClient http = HttpClient.newHttpClient();
  private Launched server;

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"KILL", "TERM"})
  void theSameRunResumesAndRepeatsOnlyWhatWasInFlight(String signal) throws Exception {
    rig.db.execute("create table gate as select 1 as open");
    rig.define(
        "timeout: 1h\nconcurrency: " + CONCURRENCY,
        "query: select c.* from customers c, gate\nprimary_key: id\n" + batchesOf(BATCH));
    AtomicInteger answers = new AtomicInteger(30);
    api.behave(request -> answers.decrementAndGet() >= 0 ? api.apply(request) : Faults.hang());

    String id;
    try (Connection querying = lock("gate")) {
      start();
      id = trigger();
      eventually(() -> blocked() && run(id).status() == Status.QUERYING);
      stop(signal, id);
    }

    start();
    eventually(
        () -> api.requests().size() == 30 + CONCURRENCY && run(id).counts().succeeded() == 300);
    stop(signal, id);

    CountDownLatch sending = new CountDownLatch(1);
    api.behave(
        request -> {
          sending.await();
          return api.apply(request);
        });
    start();
    eventually(() -> api.requests().size() == 30 + 2 * CONCURRENCY);
    String next = trigger();
    assertThat(trigger()).isEqualTo(next).isNotEqualTo(id);
    assertThat(run(next).status()).isEqualTo(Status.QUEUED);
    try (Connection wrappingUp = lock("_backhaul.sync_run")) {
      sending.countDown();
      eventually(() -> blocked() && phase(id) == Phase.Name.WRAPPING_UP);
      stop(signal, id);
    }

    start();
    eventually(() -> run(next).status().ended());
    assertThat(Rig.checked(run(id)).status()).isEqualTo(Status.COMPLETED);
    assertThat(run(id).counts().succeeded()).isEqualTo(ROWS);
    assertThat(run(next).counts().unchanged()).isEqualTo(ROWS);
    assertThat(run(next).counts().operations()).isZero();
    assertThat(api.records).hasSize(ROWS);
    assertThat(api.upsertedIds()).hasSize(ROWS + CONCURRENCY * BATCH);
    assertThat(
            api.requests().stream().map(it -> it.headers().getFirst("Idempotency-Key")).distinct())
        .hasSize(ROWS / BATCH);
    assertThat(
            rig.db.rows(
                "select sync_run_id, status, count(*), count(distinct primary_key) from _backhaul.sync_log group by 1, 2"))
        .containsExactly("%s|succeeded|%d|%d".formatted(id, ROWS, ROWS));
  }

  private void start() {
    Map<String, String> environment = new HashMap<>();
    environment.put("BACKHAUL_ADMIN_TOKEN", TOKEN);
    server = rig.launch(environment, "serve", "--port", "0");
  }

  private void stop(String signal, String id) throws Exception {
    server.signal(signal);
    Rig.Output output = server.finish();
    if (signal.equals("TERM")) {
      assertThat(output.code()).isZero();
      assertThat(output.err()).doesNotContain("Exception");
      assertThat(run(id).status()).isEqualTo(Status.INTERRUPTED);
    }
    assertThat(run(id).finishedAt()).isEmpty();
  }

  private String trigger() throws Exception {
    eventually(() -> LISTENING.matcher(server.out()).find());
    String url = LISTENING.matcher(server.out()).results().findFirst().orElseThrow().group(1);
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(URI.create(url + "/api/v1/connections/customers/runs"))
                .header("Authorization", "Bearer " + TOKEN)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).isEqualTo(202);
    return Json.parse(answer.body()).asJsonObject().getString("id");
  }

  /** Until the connection is closed, the run cannot read the gate or write another table. */
  private Connection lock(String table) throws SQLException {
    Connection connection = rig.db.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "lock %s in %s mode"
              .formatted(table, table.equals("gate") ? "access exclusive" : "share"));
    }
    return connection;
  }

  private boolean blocked() {
    return count(
            rig, "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'")
        > 0;
  }

  private Run run(String id) {
    return rig.host().runs().get(id);
  }

  private Phase.Name phase(String id) {
    List<Phase> phases = run(id).phases();
    return phases.get(phases.size() - 1).name();
  }
}
