package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.acceptance.Rig.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The commands with --server, against what they do on the host's own home. */
class RemoteCommandsTest {
  private final Served served = new Served().withCustomers(20);
  private final Rig rig = served.rig;
  private final Path unusedHome = rig.folder.resolve("unused");
  private final Map<String, String> client =
      new HashMap<>(
          Map.of(
              "BACKHAUL_SERVER",
              served.server.url() + "/",
              "BACKHAUL_TOKEN",
              Served.ADMIN_TOKEN,
              "BACKHAUL_HOME",
              unusedHome.toString()));

  @AfterEach
  void close() throws IOException {
    served.close();
    assertThat(unusedHome).doesNotExist();
  }

  @Test
  void commandsPrintAndExitAsTheyDoLocally() throws IOException {
    rig.api.behave(
        request ->
            request.ids().contains("2") ? Answer.of(422, "Bad email") : rig.api.apply(request));
    client.put("KEY", "007");
    Path file =
        rig.file(
            "auth: {type: bearer, token: \"${KEY}\"}",
            Rig.TABLE + Rig.batchesOf(1) + "mode: mirror");
    Path rows = rig.folder.resolve("rows.csv");
    assertThat(remote("reset", Rig.ID)).isEqualTo(rig.cli("reset", Rig.ID));

    Output ran =
        remote("run", Rig.ID, "-f", file.toString(), "--export", rows.toString(), "--json");

    String run = ran.lastLine().getString("id");
    assertThat(ran.code()).isEqualTo(3);
    assertThat(ran.err())
        .contains("destination app updated", "19 succeeded", "1 with code 422", "Bad email");
    assertThat(rig.api.requests().get(0).headers().getFirst("Authorization"))
        .isEqualTo("Bearer 007");
    assertThat(rows).hasContent(rig.cli("export", run).out());
    assertThat(remote("token", "create", "a.b", "--role", "runner").out()).hasLineCount(1);
    for (String command :
        """
        get
        get app
        get nothing
        check
        check customers
        plan customers --full --json
        plan nothing
        runs
        runs customers --limit 1 --json
        runs nothing
        cancel RUN
        cancel nothing
        approve RUN
        export RUN --format json --errors
        export --connection customers
        delete source warehouse
        plugins --json
        plugins enable destination-http
        plugins disable absent
        token list
        token create a.b --role viewer
        user remove nobody
        audit --limit 3"""
            .replace("RUN", run)
            .lines()
            .toList()) {
      assertThat(remote(command.split(" "))).as(command).isEqualTo(rig.cli(command.split(" ")));
    }
    assertThat(remote("token", "revoke", "a.b").code()).isZero();
    assertThat(remote("reset", Rig.ID).out()).contains("1 inserts and updates", "is reset");
    assertThat(remote("run", Rig.ID, "--baseline", "--json").lastLine().getString("scope"))
        .isEqualTo("baseline");
    rig.db.execute("delete from customers");
    Output held = remote("run", Rig.ID, "--json");
    assertThat(held.code()).isEqualTo(4);
    rig.api.heal();
    assertThat(remote("approve", held.lastLine().getString("id")).out()).contains("20 succeeded");
    assertThat(remote("delete", "connection", Rig.ID).out())
        .isEqualTo("connection customers deleted\n");
  }

  @Test
  void mistakesInAFileKeepTheirLinesAndOnlyTheClientsVariablesAreExpanded() {
    String file =
        rig.file("timeout: ${PATH}\nconcurency: 2", Rig.TABLE + "mode: [1.50, ~]").toString();

    Output refused = remote("apply", file);

    assertThat(refused).isEqualTo(rig.cli("apply", file));
    assertThat(refused.err())
        .contains(file + ":8: destinations.app.timeout", "PATH is not set", file + ":9: ");
    assertThat(refused.code()).isEqualTo(2);
    served.admin.post("/definitions", "{'name': 'f', 'root': [1], 'mistakes': []}").problem(400);
  }

  @Test
  void aTokenDoesOnlyWhatItsRoleAndConnectionsAllow() throws IOException {
    served.addLeads();
    String all = rig.file("", Rig.TABLE + Rig.batchesOf(5)).toString();
    String connection =
        Files.writeString(rig.folder.resolve("one.yaml"), remote("get", Rig.ID).out()).toString();
    client.put(
        "BACKHAUL_TOKEN",
        remote(
                "token",
                "create",
                "t",
                "--role",
                "editor",
                "--connection",
                "leads",
                "--source",
                "crm",
                "--source",
                "warehouse")
            .out());

    refused(2, "needs the role admin", "apply", all);
    refused(2, "limited to other connections", "apply", connection);
    refused(2, "limited to other connections", "check", Rig.ID);
    refused(2, "No definition that token:t may see", "get", "warehouse");
    assertThat(remote("get").out())
        .contains("leads:", "crm:")
        .doesNotContain("customers:", "warehouse:");
    assertThat(remote("check", "leads").code()).isZero();
  }

  @Test
  void aWrongAddressTokenOrCommandIsExplained() {
    refused(2, "is not a Backhaul host", "runs", "--server", rig.api.url());
    assertThat(rig.api.requests())
        .singleElement()
        .satisfies(it -> assertThat(it.headers()).doesNotContainKey("Authorization"));
    refused(2, "is not a Backhaul host", "runs", "--server", served.server.url() + "/api/v1");
    refused(
        2,
        "Expected the server's URL",
        "runs",
        "--server",
        served.server.url().replace("//", "//me:hunter2@"));
    refused(2, "Expected the server's URL", "runs", "--server", "backhaul");
    refused(2, "not both", "runs", "--home", unusedHome.toString());
    refused(2, "only on this machine", "serve");
    refused(2, "only on this machine", "demo");
    refused(2, "only on this machine", "store", "move");
    client.put("BACKHAUL_TOKEN", "hunter2");
    refused(2, "refused BACKHAUL_TOKEN", "run", Rig.ID);
    client.put("BACKHAUL_TOKEN", "");
    refused(2, "Set BACKHAUL_TOKEN", "runs");
    client.put("BACKHAUL_TOKEN", Served.ADMIN_TOKEN);
    served.server.close();
    refused(1, "Cannot reach", "run", Rig.ID);
  }

  @Test
  void aTriggerWhoseAnswerIsLostGivesOneRun() {
    AtomicBoolean lost = new AtomicBoolean();
    try (FakeApi proxy = new FakeApi()) {
      proxy.behave(
          request -> {
            String key = request.headers().getFirst("Idempotency-Key");
            var answer =
                (key == null ? served.admin : served.admin.with("Idempotency-Key", key))
                    .send(request.method(), request.path(), request.body());
            if (answer.status() == 202 && !lost.getAndSet(true)) {
              served.admin.end(answer.json().getString("id"));
              return Answer.NONE;
            }
            return Answer.of(answer.status(), answer.text());
          });

      assertThat(remote("run", Rig.ID, "--server", proxy.url()).out()).contains("20 succeeded");
    }
    assertThat(lost).isTrue();
    assertThat(served.admin.get("/runs").each("id")).hasSize(1);
  }

  @Test
  void aRunOutlastsARestartOfTheHostAndASignalCancelsIt() throws Exception {
    served.stall();
    int port = served.server.port();
    Launched waiting = rig.launch(client, "run", Rig.ID, "--json");
    await().atMost(Duration.ofMinutes(1)).until(() -> waiting.err().contains("0 of 20 rows sent"));
    served.server.close();
    rig.closeHost();
    await().atMost(Duration.ofMinutes(1)).until(() -> waiting.err().contains("Trying again"));

    try (Server restarted =
        Server.start(
            rig.host(),
            Map.of("BACKHAUL_ADMIN_TOKEN", Served.ADMIN_TOKEN),
            "127.0.0.1",
            port,
            line -> {})) {
      waiting.signal("TERM");
      Output output = waiting.finish();

      assertThat(output.lastLine().getString("status")).isEqualTo("canceled");
      assertThat(output.code()).isEqualTo(1);
    }
  }

  private void refused(int code, String message, String... arguments) {
    Output output = remote(arguments);
    assertThat(output.err()).contains(message).hasLineCount(1).doesNotContain("hunter2");
    assertThat(output.code()).isEqualTo(code);
  }

  private Output remote(String... arguments) {
    return rig.cli(client, arguments);
  }
}
