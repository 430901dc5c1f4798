package io.backhaul.store;

import static io.backhaul.sql.store.Tables.RUN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Kind;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Two servers of the packaged build, each with its own home, on one PostgreSQL store. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeveralHostsTest {
  private static final int ROWS = 20;
  private static final String TOKEN = "an-admin-token-for-tests";
  private static final String CONNECTION = Rig.TABLE + "mode: all\n" + Rig.batchesOf(1);
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Rig rig = new Rig().onPostgres().withCustomers(ROWS);
  private Launched one;
  private Launched other;

  /** Both find the database empty. Their heaps limit them to two runs each. */
  @BeforeAll
  void startBothAtOnce() {
    one = serve("one");
    other = serve("other");
    for (Launched host : List.of(one, other)) {
      until(() -> host.out().contains("listening") || !host.process().isAlive());
      assertThat(host.out()).as(host.err()).contains("listening");
    }
  }

  @BeforeEach
  void define() {
    rig.define("concurrency: 1\n", CONNECTION);
    rig.api.heal();
    rig.api.forgetRequests();
    rig.api.records.clear();
  }

  @AfterAll
  void close() throws IOException {
    rig.close();
  }

  @Test
  void aScheduleFiresOnceAndBothHostsServeItsRun() throws Exception {
    String soon =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
            .format(LocalDateTime.now(ZoneOffset.UTC).plusSeconds(3));
    rig.define(CONNECTION + "schedule: {every: 1d, start: '%s'}".formatted(soon));
    var sql = rig.host().store().sql();

    until(() -> sql.fetchExists(RUN, RUN.TRIGGER_KIND.eq("schedule"), RUN.FINISHED_AT.isNotNull()));

    List<String> runs = sql.fetchValues(RUN.ID, RUN.TRIGGER_KIND.eq("schedule"));
    assertThat(runs).hasSize(1);
    assertThat(rig.api.upsertedIds()).hasSize(ROWS).doesNotHaveDuplicates();
    for (Launched host : List.of(one, other)) {
      assertThat(call(host, "GET", "/runs/" + runs.get(0) + "/rows").getJsonArray("items"))
          .hasSize(ROWS);
      assertThat(call(host, "GET", "/runs/" + runs.get(0) + "/row?key=1").toString())
          .contains("/upsert");
      assertThat(call(host, "GET", "/connections/customers/schedule").getJsonArray("next"))
          .hasSize(5);
    }
  }

  @Test
  void aHostCancelsARunThatAnotherIsExecuting() throws Exception {
    String run = stallOnOne();

    call(other, "POST", "/runs/" + run + "/cancel");

    assertThat(end(run).getString("status")).isEqualTo("canceled");
  }

  @Test
  void aRateLimitHoldsAcrossHostsAndEachRunExecutesOnce() throws Exception {
    rig.define("rate_limit: 15/s\n", CONNECTION);
    var definitions = rig.host().definitions();
    List<String> connections = List.of("a", "b", "c", "d");
    connections.forEach(
        id -> definitions.put(Kind.CONNECTION, id, definitions.get(Kind.CONNECTION, Rig.ID)));

    for (String id : connections) {
      call(one, "POST", "/connections/" + id + "/runs");
    }
    until(() -> rig.host().runs().unfinished().isEmpty());

    var runs = rig.host().store().sql().fetch(RUN, RUN.CONNECTION_ID.in(connections));
    assertThat(runs.getValues(RUN.STATUS)).hasSize(4).containsOnly("completed");
    assertThat(runs.intoSet(RUN.OWNER)).hasSize(2);
    var arrivals =
        rig.api.requests().stream().mapToLong(FakeApi.Request::nanos).summaryStatistics();
    assertThat(arrivals.getCount()).isEqualTo(4 * ROWS);
    // Five seconds and a quarter, less what the first request of a cold host may be late by.
    assertThat(Duration.ofNanos(arrivals.getMax() - arrivals.getMin()))
        .isGreaterThan(Duration.ofSeconds(4));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aKilledHostsRunResumesOnTheOther() throws Exception {
    String run = stallOnOne();

    one.signal("KILL");
    one.finish();
    rig.api.heal();

    JsonObject ended = end(run);
    assertThat(ended.getString("status")).as("%s", ended).isEqualTo("completed");
    assertThat(ended.getJsonObject("counts").getInt("succeeded")).isEqualTo(ROWS);
    assertThat(rig.api.records).hasSize(ROWS);
  }

  /** Starts a run while only the first host can take it, and leaves it waiting halfway. */
  private String stallOnOne() throws Exception {
    rig.api.behave(
        request -> {
          if (rig.api.records.size() >= ROWS / 2) {
            new CountDownLatch(1).await();
          }
          return rig.api.apply(request);
        });
    other.signal("STOP");
    try {
      String run = call(one, "POST", "/connections/customers/runs").getString("id");
      until(() -> rig.api.requests().size() > ROWS / 2);
      return run;
    } finally {
      other.signal("CONT");
    }
  }

  private JsonObject end(String run) throws Exception {
    return call(other, "GET", "/runs/" + run + "?wait=120");
  }

  private Launched serve(String name) {
    String home = rig.folder.resolve(name).toString();
    return rig.launch(
        Map.of("BACKHAUL_HOME", home, "BACKHAUL_ADMIN_TOKEN", TOKEN, "JAVA_OPTS", "-Xmx160m"),
        "serve",
        "--port=0");
  }

  private static JsonObject call(Launched host, String method, String path) throws Exception {
    String url = host.out().substring(host.out().indexOf("http://")).lines().findFirst().get();
    var answer =
        HTTP.send(
            HttpRequest.newBuilder(URI.create(url + "/api/v1" + path))
                .header("Authorization", "Bearer " + TOKEN)
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body() + host.err()).isLessThan(300);
    return Json.parse(answer.body()).asJsonObject();
  }

  private static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(3)).until(condition);
  }
}
