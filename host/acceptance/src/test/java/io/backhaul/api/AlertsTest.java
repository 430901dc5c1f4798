package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Outbox;
import io.backhaul.host.Host;
import io.backhaul.run.Trigger;
import io.backhaul.store.Home;
import io.backhaul.sync.Scope;
import io.backhaul.threads.Ticker;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlertsTest {
  private final Rig rig = new Rig().withCustomers(20);
  private final FakeApi receiver = new FakeApi();
  private final List<JsonObject> accepted = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() throws IOException {
    receiver.close();
    rig.close();
  }

  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void eachChangeOfStateIsToldOnceAndInOrderAcrossRestartsHostsAndAnOutage(boolean postgres)
      throws IOException {
    if (postgres) {
      rig.onPostgres();
    }
    define("all: {type: webhook, url: '${URL}'}");
    receiver.behave(request -> Answer.of(503, ""));
    rig.run();
    rig.db.execute("alter table customers rename to gone");
    String failed = rig.run().id();
    rig.closeHost();
    rig.run();
    rig.host()
        .runner()
        .cancel(rig.host().runner().reserve(Trigger.of(Rig.ID, "cli", Scope.NORMAL)).id());
    rig.db.execute("alter table gone rename to customers; insert into customers values (null)");
    rig.run();
    rig.run();
    rig.db.execute("delete from customers");
    rig.approve(rig.run());
    rig.run();

    try (Host other =
            Host.open(Home.open(rig.home()), List.of(), rig.storeEnvironment(), rig.clock);
        Ticker second = other.alerts().start();
        Server first = Served.start(rig, Map.of(), line -> {})) {
      await().until(() -> !receiver.requests().isEmpty());
      accept();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> new Outbox(other.store().sql()).next().isEmpty());
    }

    assertThat(accepted)
        .extracting(it -> it.getString("event"))
        .containsExactly("failed", "rejected", "held", "recovered");
    assertThat(accepted.get(0).getString("run")).isEqualTo(failed);
    assertThat(accepted.get(2).getInt("held")).isEqualTo(20);
    assertThat(receiver.requests().get(0).headers().getFirst("Idempotency-Key"))
        .isEqualTo(accepted.get(0).getString("id"));
  }

  @Test
  void aWorkerTriesAgainAndTellsSlackOnlyWhatWasAskedWithALinkAndNoData() throws IOException {
    define(
        "team: {type: slack, url: '${URL}', events: [Rejected, recovered], connections: customers}",
        "pager: {type: webhook, url: '${URL}', events: failed}",
        "off: {type: webhook, url: '${URL}', enabled: false}");
    rig.api.behave(
        request ->
            Answer.of(request.ids().contains("7") ? 422 : 200, "<!channel> user7@example.com"));
    receiver.behave(
        request -> {
          accept();
          return Answer.of(500, "");
        });
    Map<String, String> environment = new HashMap<>(rig.storeEnvironment());
    environment.put("BACKHAUL_PUBLIC_URL", "https://backhaul.example/<a&b>/");

    Rig.Output output = rig.cli(environment, "run", Rig.ID, "--json");

    String run = output.lastLine().getString("id");
    assertThat(output.code()).isEqualTo(3);
    assertThat(accepted)
        .singleElement()
        .satisfies(
            message -> {
              assertThat(message.getString("text"))
                  .isEqualTo(
                      "Backhaul: customers has more failed rows than max_rejected allows: 1 (run %1$s).\nhttps://backhaul.example/&lt;a&amp;b&gt;/runs/%1$s"
                          .formatted(run));
              assertThat(message.getBoolean("mrkdwn")).isFalse();
            });
  }

  @Test
  void aReceiverThatStaysDownFailsNoRunAndIsGivenUpOnAfterADay() throws IOException {
    define("all: {type: webhook, url: '${URL}'}");
    receiver.behave(request -> Answer.NONE);
    rig.db.execute("drop table customers");
    rig.run();
    assertThat(new Outbox(rig.host().store().sql()).next()).hasSize(1);

    rig.clock.advance(Duration.ofHours(25));
    rig.host().alerts().flush();

    assertThat(receiver.requests()).isNotEmpty();
    assertThat(new Outbox(rig.host().store().sql()).next()).isEmpty();
  }

  @Test
  void theUrlIsASecretAndMistakesAreReportedOnTheirLines() throws IOException {
    define("all: {type: webhook, url: '${URL}', connections: [customers]}");
    rig.cli("delete", "connection", Rig.ID);
    String printed = rig.cli("get", "all").out();

    assertThat(printed).contains("alerts:").doesNotContain("s3cret");
    assertThat(
            rig.cli("apply", Files.writeString(rig.folder.resolve("got.yaml"), printed).toString())
                .out())
        .isEqualTo("alert all unchanged\n");
    assertThatThrownBy(
            () ->
                define(
                    "a: {type: slack, url: 'file:/s3cret'}",
                    "b: {type: slack, url: '${URL}', events: [fialed]}",
                    "c: {type: slack, url: '${URL}', connections: [custmers]}"))
        .hasMessageContainingAll(
            ":2: alerts.a.url", ":3: alerts.b.events", ":4: alerts.c.connections")
        .hasMessageNotContaining("s3cret");
    assertThat(rig.cli("delete", "alert", "all").code()).isZero();
  }

  private void define(String... alerts) throws IOException {
    rig.define(Rig.TABLE + Rig.batchesOf(1) + "mode: mirror");
    Path file =
        Files.writeString(
            rig.folder.resolve("alerts.yaml"), "alerts:\n" + String.join("\n", alerts).indent(2));
    rig.host().definitions().apply(file, Map.of("URL", receiver.url() + "/hooks/s3cret"));
  }

  private void accept() {
    receiver.behave(
        request -> {
          accepted.addAll(request.rows());
          return Answer.OK;
        });
  }
}
