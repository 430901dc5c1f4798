package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.count;
import static io.backhaul.acceptance.Faults.eventually;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.run.Dispatcher;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class BrokenDestinationTest {
  private static final int ROWS = 20_000;

  /** The strictest case: only what is owed whatever the settings goes out again. */
  private static final String NO_RETRY = TABLE + "retry_failed: false\n";

  private final Rig rig = new Rig().withCustomers(ROWS);
  private final FakeApi api = rig.api;

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({
    "401,  1,    8, does not accept its credentials",
    "500,  1,  400, fails every request",
    "500, 20,  700, fails every request",
    "503, 20,  400, fails every request",
    "429, 20,  400, fails every request",
    "404,  1, 1100, rows in a row",
    "400, 50, 1500, rows in a row"
  })
  void aServiceThatFailsEverythingEndsTheRunEarlyAndOneHealthyRunDeliversAll(
      int status, int batch, int mostRequests, String error) {
    rig.define(NO_RETRY + batchesOf(batch));
    api.behave(request -> Answer.of(status, "It is broken"));

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.error().orElseThrow()).contains("'app'", error, "It is broken").hasLineCount(1);
    assertThat(api.requests()).hasSizeLessThanOrEqualTo(mostRequests);
    assertThat(run.counts().unsent()).isGreaterThan(ROWS * 9 / 10);
    assertThat(count(rig, "_backhaul.sync_log where status = 'failed'")).isEqualTo(ROWS);
    oneHealthyRunDeliversAll();
  }

  @Test
  void aRetryFailedConnectionRecoversToo() {
    rig.define(TABLE + batchesOf(20));
    api.behave(request -> api.records.size() < 1000 ? api.apply(request) : Answer.of(503, ""));
    Run broken = rig.run();
    api.heal();

    Run healthy = rig.run();

    assertThat(broken.status()).isEqualTo(Status.FAILED);
    assertThat(broken.counts().succeeded() + healthy.counts().succeeded()).isEqualTo(ROWS);
    assertThat(api.records).hasSize(ROWS);
  }

  @Test
  void aRefusedConnectionEndsTheRunEarlyAndLeavesNothingToDelete() throws IOException {
    // Bound but not listening, so that nothing else can take the port.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      rig.define(
          "base_url: http://127.0.0.1:" + closed.getLocalPort(),
          NO_RETRY + batchesOf(1) + "mode: mirror");

      Run run = rig.run();

      assertThat(run.status()).isEqualTo(Status.FAILED);
      assertThat(run.error().orElseThrow())
          .contains("Cannot connect to 127.0.0.1:" + closed.getLocalPort())
          .hasLineCount(1);
      assertThat(run.counts().unsent()).isGreaterThan(ROWS - 100);
      rig.db.execute("delete from customers");
      assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    }
  }

  @Test
  void anUnknownHostGivesOneErrorAndItsRowsGoOutOnceItResolves() throws IOException {
    rig.define(
        "base_url: " + api.url().replace("127.0.0.1", "crm.test"), NO_RETRY + batchesOf(100));
    Path hosts = Files.writeString(rig.folder.resolve("hosts"), "127.0.0.1 localhost\n");
    Map<String, String> offline = Map.of("JAVA_OPTS", "-Djdk.net.hosts.file=" + hosts);

    Rig.Output failed = rig.launch(offline, "run", Rig.ID).finish();
    Files.writeString(hosts, "127.0.0.1 localhost crm.test\n");
    Rig.Output healthy = rig.launch(offline, "run", Rig.ID).finish();

    assertThat(failed.code()).isEqualTo(1);
    assertThat(failed.err()).containsOnlyOnce("is unknown").doesNotContain("Exception");
    assertThat(healthy.code()).isZero();
    assertThat(api.records).hasSize(ROWS);
  }

  @Test
  void aRunThatIsPausedAfterTheDestinationProvedBrokenStillFails() {
    rig.define(NO_RETRY + batchesOf(1000) + "mode: mirror");
    rig.run();
    api.forgetRequests();
    rig.db.execute("update customers set plan = 'pro' where id = 600");
    rig.db.execute("delete from customers where id <= 500");
    rig.define(
        "timeout: 1h\nbackoff: 1s\nmax_attempts: 2", NO_RETRY + batchesOf(1) + "mode: mirror");
    api.behave(request -> request.deletes() ? Answer.of(503, "Down") : Faults.hang());
    Run paused = rig.host().runner().trigger(Trigger.of(Rig.ID, "api", Scope.NORMAL));
    try (Dispatcher dispatcher = Dispatcher.start(rig.host().runner(), rig.host().runs())) {
      eventually(() -> api.upsertedIds().contains("600"));
    }
    rig.closeHost();
    api.heal();

    Run resumed = Rig.checked(rig.host().runner().drive(paused));

    assertThat(resumed.counts().unsent()).isPositive();
    assertThat(resumed.status()).isEqualTo(Status.FAILED);
    rig.run();
    assertThat(api.records).hasSize(ROWS - 500);
  }

  private void oneHealthyRunDeliversAll() {
    api.heal();
    rig.define(NO_RETRY + batchesOf(1000));
    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    assertThat(api.records).hasSize(ROWS);
  }
}
