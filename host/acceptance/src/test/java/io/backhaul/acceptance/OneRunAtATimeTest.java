package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.count;
import static io.backhaul.acceptance.Faults.eventually;
import static io.backhaul.acceptance.Faults.reserve;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class OneRunAtATimeTest {
  private static final String DESTINATION = "timeout: 1h\nconcurrency: 1";
  private static final String CONNECTION = TABLE + batchesOf(10) + "mode: mirror";

  private final Rig rig = new Rig().withCustomers(100);
  private final FakeApi api = rig.api;
  private final CountDownLatch fourthAnswer = new CountDownLatch(1);

  @BeforeEach
  void applyTheFourthBatchButHoldItsAnswer() {
    rig.define(DESTINATION, CONNECTION);
    AtomicInteger batches = new AtomicInteger();
    api.behave(
        request -> {
          Answer answer = api.apply(request);
          if (batches.incrementAndGet() == 4) {
            fourthAnswer.await();
          }
          return answer;
        });
  }

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void aKilledRunIsFinishedByTheNextCommandOnItsHome() throws Exception {
    kill(launchUntilTheFourthBatch());

    Run next = rig.run();

    assertThat(Faults.runs(rig)).extracting(Run::status).containsOnly(Status.COMPLETED).hasSize(2);
    assertThat(next.counts().operations()).isZero();
    assertThat(api.upsertedIds()).hasSize(70);
    assertThat(count(rig, "_backhaul.sync_log")).isEqualTo(100);
  }

  @Test
  void aKilledRunDoesNotBlockAnotherHomeWhichAlsoDeletesWhatMayHaveArrived() throws Exception {
    kill(launchUntilTheFourthBatch());
    rig.db.execute("delete from customers where id = 35");
    moveToAnotherHome();

    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);

    assertThat(api.records).hasSize(99).doesNotContainKey("35");
  }

  @Test
  void runsOfOtherHostsWaitTheirTurnOnThisHomeAndOnAnother() {
    Launched first = launchUntilTheFourthBatch();
    Launched sameHome = rig.launch(Map.of(), "run", Rig.ID, "--json");
    moveToAnotherHome();
    Run queued = reserve(rig, Rig.ID);
    CompletableFuture<Run> otherHome = rig.driveInBackground(queued);
    eventually(() -> sameHome.err().contains("Waiting"));
    assertThat(rig.host().runs().get(queued.id()).status()).isEqualTo(Status.QUEUED);

    fourthAnswer.countDown();

    assertThat(first.finish().code()).isZero();
    assertThat(sameHome.finish().lastLine().getJsonObject("counts").getInt("unchanged"))
        .isEqualTo(100);
    assertThat(otherHome.join().counts().unchanged()).isEqualTo(100);
    assertThat(api.upsertedIds()).hasSize(100).doesNotHaveDuplicates();
  }

  @Test
  void aStalledProcessIsReplacedAndOnWakingSendsAndCommitsNothing() throws Exception {
    Launched stalled = launchUntilTheFourthBatch();
    stalled.signal("STOP");
    fourthAnswer.countDown();
    rig.db.execute("update customers set plan = 'pro'");
    moveToAnotherHome();
    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    List<String> state = state();
    api.forgetRequests();

    stalled.signal("CONT");

    Rig.Output woken = stalled.finish();
    assertThat(woken.code()).isEqualTo(1);
    assertThat(woken.err()).contains("lease").doesNotContain("Exception");
    assertThat(api.requests()).isEmpty();
    assertThat(state()).isEqualTo(state);
    assertThat(api.records.values())
        .hasSize(100)
        .allMatch(it -> it.getString("plan").equals("pro"));
  }

  @Test
  void whenTheWarehouseDropsOurSessionsTheRunFailsAndTheNextSendsOnlyTheRest() {
    CompletableFuture<Run> dropped = rig.driveInBackground(reserve(rig, Rig.ID));
    eventually(this::atTheFourthBatch);

    rig.db.execute(
        "select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and application_name like 'backhaul%'");

    Run run = dropped.orTimeout(1, TimeUnit.MINUTES).join();
    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.error().orElseThrow()).doesNotContain("Exception");
    assertThat(rig.run().counts().succeeded()).isEqualTo(70);
    assertThat(api.records).hasSize(100);
    assertThat(rig.logged(run)).hasSize(100).filteredOn(it -> it.endsWith("succeeded")).hasSize(30);
  }

  private Launched launchUntilTheFourthBatch() {
    Launched process = rig.launch(Map.of(), "run", Rig.ID);
    eventually(this::atTheFourthBatch);
    return process;
  }

  private boolean atTheFourthBatch() {
    return api.records.size() == 40 && Faults.runs(rig).get(0).counts().succeeded() == 30;
  }

  private static void kill(Launched process) throws Exception {
    process.signal("KILL");
    process.finish();
  }

  private void moveToAnotherHome() {
    rig.loseHome();
    rig.define(DESTINATION, CONNECTION);
  }

  private List<String> state() {
    return rig.db.rows(
        """
        select r::text from _backhaul.sync_run r
        union all select s::text from _backhaul.sync_state s
        union all select l::text from _backhaul.sync_log l order by 1""");
  }
}
