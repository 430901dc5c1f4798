package io.backhaul.api;

import static io.backhaul.api.Served.RUNS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.Rig;
import io.backhaul.api.Served.Answer;
import io.backhaul.api.Served.Client;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RunsApiTest {
  private final Served served = new Served().withCustomers(20);
  private final Client admin = served.admin;

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void aTriggerGivesARunThatDeliversAndNamesWhoStartedIt() {
    Answer queued = served.token("Airflow", "'role': 'runner'").post(RUNS, "").is(202);

    JsonObject run = admin.send("GET", queued.header("Location") + "?wait=60", "").json();

    assertThat(run.getString("status")).isEqualTo("completed");
    assertThat(run.getString("trigger")).isEqualTo("api");
    assertThat(run.getString("triggered_by")).isEqualTo("token:airflow");
    assertThat(served.rig.api.records).hasSize(20);
    assertThat(served.rig.run().triggeredBy()).isEqualTo("os:" + System.getProperty("user.name"));
  }

  @Test
  void aBaselineSendsNothingAndAFullRunEverything() {
    admin.end(admin.post(RUNS, "{'baseline': true}").json().getString("id"));
    assertThat(served.rig.api.records).isEmpty();

    admin.end(admin.post(RUNS, "\uFEFF{'full': true}\r\n").json().getString("id"));
    assertThat(served.rig.api.records).hasSize(20);
    assertThat(admin.post(RUNS, "{'full': true, 'baseline': true}").problem(400))
        .contains("not both");
  }

  @Test
  void oneIdempotencyKeyGivesOneRun() {
    Client keyed = admin.with("Idempotency-Key", "nightly-1");
    List<CompletableFuture<Answer>> racing =
        IntStream.range(0, 20).mapToObj(i -> keyed.start("POST", Route.API + RUNS, "")).toList();
    Set<String> ids =
        racing.stream()
            .map(it -> it.join().is(202).json().getString("id"))
            .collect(Collectors.toSet());
    assertThat(ids).hasSize(1);
    admin.end(ids.iterator().next());

    assertThat(keyed.post(RUNS, "").json().getString("id")).isIn(ids);
    assertThat(admin.with("Idempotency-Key", "nightly-2").post(RUNS, "").json().getString("id"))
        .isNotIn(ids);
  }

  @Test
  void aRunSaysWhatItsTriggerWasFor() {
    Client airflow = served.token("airflow", "'role': 'runner'");

    assertThat(airflow.post(RUNS + "?for=nightly.sync", "").json().getString("triggered_by"))
        .isEqualTo("token:airflow for nightly.sync");
    assertThat(airflow.post(RUNS + "?for=a%0Ab", "").problem(400)).contains("one line");
  }

  @Test
  void aRunIsCanceledOnceEveryTriggerThatSharesItIsWithdrawn() {
    String withdraw = "/connections/customers/withdraw";
    Function<String, Client> keyed = key -> admin.with("Idempotency-Key", key);
    CountDownLatch release = served.stall();
    String running = keyed.apply("first").post(RUNS, "").json().getString("id");
    await().until(() -> !admin.get("/runs/" + running).json().isNull("started_at"));
    keyed.apply("a").post(RUNS, "").is(202);
    keyed.apply("b").post(RUNS, "").is(202);

    assertThat(List.of("a", "a", "b"))
        .map(key -> keyed.apply(key).post(withdraw, "").is(202).json().getString("status"))
        .containsExactly("queued", "queued", "canceled");

    String pinned = keyed.apply("c").post(RUNS, "").json().getString("id");
    admin.post(RUNS, "").is(202);
    keyed.apply("c").post(withdraw, "").is(202);
    keyed.apply("first").post(withdraw, "").is(202);

    assertThat(admin.end(running).getString("status")).isEqualTo("canceled");
    release.countDown();
    assertThat(admin.end(pinned).getString("status")).isEqualTo("completed");
    assertThat(keyed.apply("never").post(withdraw, "").problem(404)).contains("Idempotency-Key");
    assertThat(admin.post(withdraw, "").problem(400)).contains("Idempotency-Key");
  }

  @Test
  void aPausedPipelineNamesWhatIsDisabled() {
    admin
        .put("/destinations/app", served.edited("/destinations/app", Map.of("enabled", false)))
        .is(200);

    assertThat(admin.post(RUNS, "").problem(409)).contains("destination 'app'");
    assertThat(admin.post("/connections/custmers/runs", "").problem(404)).contains("customers");
  }

  @Test
  void moreWaitersThanThreadsLeaveTheServerFreeAndAllHearTheEnd() throws IOException {
    CountDownLatch release = served.stall();
    String run = admin.post(RUNS, "").json().getString("id");
    List<Socket> waiters = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      waiters.add(
          served.raw(
              "GET /api/v1/runs/%s?wait=600 HTTP/1.0\r\nAuthorization: Bearer %s\r\n\r\n"
                  .formatted(run, Served.ADMIN_TOKEN)));
    }

    assertThat(admin.get("/runs/" + run + "?wait=1").is(200).json().isNull("finished_at")).isTrue();
    release.countDown();

    for (Socket waiter : waiters) {
      try (waiter) {
        assertThat(new String(waiter.getInputStream().readAllBytes(), UTF_8))
            .contains("\"status\":\"completed\"");
      }
    }
  }

  @Test
  void cancelEndsARunInProgress() {
    served.stall();
    String run = admin.post(RUNS, "").json().getString("id");
    await().atMost(Duration.ofMinutes(1)).until(() -> !served.rig.api.requests().isEmpty());
    admin.get("/runs/" + run + "/export").problem(409);

    admin.post("/runs/" + run + "/cancel", "").is(202);

    assertThat(admin.end(run).getString("status")).isEqualTo("canceled");
  }

  @Test
  void approvalReleasesHeldDeletes() {
    served.rig.define(Rig.TABLE + "mode: mirror\n" + Rig.batchesOf(100));
    admin.post("/runs/" + admin.run().getString("id") + "/approve", "").problem(409);
    served.rig.db.execute("delete from customers where id > 2");
    JsonObject held = admin.run();
    assertThat(held.getString("status")).isEqualTo("held");

    admin.end(
        admin
            .post("/runs/" + held.getString("id") + "/approve", "")
            .is(202)
            .json()
            .getString("id"));

    assertThat(served.rig.api.records).containsOnlyKeys("1", "2");
  }

  @Test
  void runsArePagedNewestFirstAndFiltered() {
    String sent = admin.run().getString("id");
    String idle = admin.run().getString("id");
    served.rig.db.execute("drop table customers");
    String failed = admin.run().getString("id");

    Answer first = admin.get(RUNS + "?limit=2");
    Answer second = admin.get(RUNS + "?limit=2&cursor=" + first.json().getString("next"));

    assertThat(first.each("id")).containsExactly(failed, idle);
    assertThat(second.each("id")).containsExactly(sent);
    assertThat(second.json().isNull("next")).isTrue();
    assertThat(admin.get(RUNS + "?hide=no_operations").each("id")).containsExactly(sent);
    assertThat(admin.get("/runs?hide=no_successes").each("id")).containsExactly(sent);
    assertThat(admin.get("/runs?status=failed,Held").each("id")).containsExactly(failed);
    admin.get("/connections/nothing/runs").problem(404);
  }

  @Test
  void failureSettingsCannotChangeDuringARun() {
    CountDownLatch release = served.stall();
    String run = admin.post(RUNS, "").json().getString("id");
    await().atMost(Duration.ofMinutes(1)).until(() -> !served.rig.api.requests().isEmpty());
    String path = "/connections/customers";
    String off = served.edited(path, Map.of("failures", Map.of("retain", false)));
    Path file = served.rig.file("", Rig.TABLE + Rig.batchesOf(100) + "failures: {days: 8}");

    assertThat(admin.put(path, off).problem(422)).contains("failures", run);
    assertThat(served.rig.cli("apply", file.toString()).err())
        .contains("cannot change during a run");
    admin
        .put(
            path,
            served.edited(path, Map.of("failures", Map.of("days", 30), "retry_failed", false)))
        .is(200);

    release.countDown();
    admin.end(run);
    admin.put(path, off).is(200);
  }
}
