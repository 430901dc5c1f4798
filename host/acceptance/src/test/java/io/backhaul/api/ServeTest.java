package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.api.Served.Answer;
import io.backhaul.api.Served.Client;
import io.backhaul.run.Status;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The packaged build, as a process. */
class ServeTest {
  private final Rig rig = new Rig().withCustomers(20);

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void sigtermPausesARunThatTheNextStartFinishesWithTheSameToken() throws Exception {
    rig.define(Rig.TABLE + Rig.batchesOf(100));
    rig.api.behave(
        request -> {
          new CountDownLatch(1).await();
          return FakeApi.Answer.NONE;
        });
    Launched first = serve();
    String token = token(first);
    String run = client(first, token).post(Served.RUNS, "").is(202).json().getString("id");
    await().atMost(Duration.ofMinutes(1)).until(() -> !rig.api.requests().isEmpty());

    first.signal("TERM");

    assertThat(first.finish().code()).isZero();
    assertThat(rig.host().runs().get(run).status()).isEqualTo(Status.INTERRUPTED);
    rig.api.heal();
    Launched second = serve();
    assertThat(second.out().lines()).hasSize(1);
    assertThat(client(second, token).end(run).getString("status")).isEqualTo("completed");
  }

  @Test
  void aBusyPortIsOneClearLine() throws IOException {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Rig.Output output =
          rig.launch(Map.of(), "serve", "--port", "" + busy.getLocalPort()).finish();

      assertThat(output.code()).isEqualTo(1);
      assertThat(output.out()).isEmpty();
      assertThat(output.err().lines())
          .singleElement()
          .asString()
          .contains("port " + busy.getLocalPort(), "--port");
    }
  }

  @Test
  void noSecretIsInAnAnswerTheLogOrTheStore() throws Exception {
    Launched adding = rig.launch(Map.of(), "user", "add", "ada", "--role", "viewer");
    try (OutputStream in = adding.process().getOutputStream()) {
      in.write("s3cret of ada\r\n".getBytes(UTF_8));
    }
    assertThat(adding.finish().code()).isZero();
    rig.define("auth: {type: bearer, token: s3cret-one}\n", Rig.TABLE + Rig.batchesOf(5));
    Launched server = serve();
    Client admin = client(server, token(server));
    String destination =
        "{'type': 'http', 'base_url': '%s', 'auth': {'type': 'bearer', 'token': 's3cret-two'}}"
            .formatted(rig.api.url());
    Answer signedIn =
        admin.post("/session", "{'user': 'ada', 'password': 's3cret of ada'}").is(200);
    List<Answer> answers = new ArrayList<>(List.of(signedIn));
    answers.add(admin.put("/destinations/app", destination).is(200));
    answers.add(admin.put("/destinations/app", admin.get("/destinations/app").text()).is(200));
    answers.add(
        admin.put("/destinations/app", destination.replace("'s3cret-two'", "s3cret")).is(400));
    answers.add(admin.put("/destinations/app", destination.replace("-two", "\\n2")).is(422));
    for (int status : List.of(401, 422)) {
      rig.api.behave(
          request -> FakeApi.Answer.of(status, "echo " + request.headers().get("Authorization")));
      answers.add(admin.get("/runs/" + admin.run().getString("id") + "/export").is(200));
    }
    for (String path :
        List.of(
            "/runs", "/destinations", "/destinations?format=yaml", "/audit", "/users", "/tokens")) {
      answers.add(admin.get(path).is(200));
    }
    for (String path : List.of("/connections/customers/plan", "/destinations/app/check")) {
      answers.add(admin.post(path, "").is(200));
    }
    server.signal("TERM");
    StringBuilder seen = new StringBuilder(server.finish().err());
    answers.forEach(answer -> seen.append(answer.text()));
    assertThat(seen.toString()).contains("echo [");
    assertThat(rig.api.requests().get(0).headers().get("Authorization"))
        .containsExactly("Bearer s3cret-two");
    rig.closeHost();
    seen.append(Files.readString(rig.home().resolve("store.db"), StandardCharsets.ISO_8859_1));

    String cookie = signedIn.header("Set-Cookie").split("[=;]", -1)[1];
    assertThat(Stream.of("s3cret", token(server), cookie).filter(seen.toString()::contains))
        .isEmpty();
  }

  private Launched serve() {
    Launched server = rig.launch(Map.of("BACKHAUL_ADMIN_TOKEN", ""), "serve", "--port", "0");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> server.out().matches("(?s).*listening on .*\n"));
    return server;
  }

  private static String token(Launched server) {
    return server.out().replaceAll("(?s).*(bh_\\w+).*", "$1");
  }

  private static Client client(Launched server, String token) {
    return new Client(
        server.out().replaceAll("(?s).*(http://\\S+).*", "$1"),
        List.of("Authorization", "Bearer " + token));
  }
}
