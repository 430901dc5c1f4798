package io.backhaul.salesforce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.fakes.salesforce.Call;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.fakes.salesforce.Quirk;
import io.backhaul.fakes.salesforce.Reply;
import io.backhaul.run.Exchanges;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Exchange;
import io.backhaul.sync.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bulk jobs, whose results the fake always shuffles. */
class SalesforceBulkTest extends OrgScenario {
  private static final Reply DOWN = Reply.error(503, "SERVER_UNAVAILABLE", "Down for a moment");

  @Test
  void aLargeWaveGoesAsJobsAndTheDebuggerShowsARejectedRowWithoutKeepingTheFiles() {
    people(10_450);
    var refusal = new FakeSalesforce.Refusal("FIELD_CUSTOM_VALIDATION_EXCEPTION", "Too round");
    org.rule(record -> Optional.of(refusal).filter(it -> record.get(KEY).endsWith("0")));
    define(SECRET, "bulk_above: 2000", FIELDS);
    org.holdJobs(true);
    org.hook(
        (call, apply) -> {
          org.holdJobs(org.calls(Call.POLL) < 3);
          return apply.get();
        });

    Run run = run(9_405, 1_045);

    assertThat(org.calls(Call.CREATE_JOB)).isOne();
    assertThat(org.calls(Call.UPSERT)).isEqualTo(3);
    assertThat(org.calls(Call.POLL)).isEqualTo(3);
    List<Exchange> shown = new Exchanges(rig.host().store(), rig.clock, run.id()).carrying(4_999);
    assertThat(shown)
        .extracting(it -> it.method() + " " + it.url().replaceAll(".*/ingest(/\\w+)?", ""))
        .containsExactly(
            "POST ",
            "PUT /batches",
            "PATCH ",
            "GET ",
            "GET /successfulResults/",
            "GET /failedResults/",
            "GET /failedResults/");
    assertThat(shown.get(1).request().cut()).isTrue();
    assertThat(shown.get(4).response().orElseThrow().body().orElseThrow()).hasSizeLessThan(70_000);
    assertThat(shown.get(6).response().orElseThrow().body().orElseThrow())
        .hasLineCount(2)
        .contains("Too round", "P5000,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Code__c", "Number__c"})
  void resultsFindTheirRowsThoughKeysComeBackRewritten(String match) {
    org.set(Quirk.BULK_ECHO_IS_REWRITTEN, true);
    people(MANY + 2);
    sql("update people set code = 'p1', name = null where id = 2");
    define(SECRET, "match_on: " + match, "Code__c: code, Number__c: id, LastName: name");

    assertThat(rejections(run(MANY + 1, 1))).singleElement().asString().startsWith("2|REQUIRED");
    assertThat(org.calls(Call.CREATE_JOB)).isOne();
    assertThat(org.calls(Call.UPSERT)).isEqualTo(match.equals("Code__c") ? 1 : 0);
  }

  @Test
  void rowsThatAFailedJobLeftOutOfItsResultsAreSentAgain() {
    people(MANY);
    define();
    org.nextJob(new FakeSalesforce.Fate(150, 20, "InternalServerError"));

    run(MANY, 0);

    assertThat(org.jobStates()).containsExactly("Failed");
    assertThat(org.calls(Call.UPSERT)).isOne();
    mirrorDeletesAll(MANY);
  }

  @Test
  void rowsGoInOrdinaryBatchesWhenJobsKeepFailingOrAreRefused() {
    people(MANY);
    define();
    org.nextJob(new FakeSalesforce.Fate(0, 0, "Too many retries"));
    org.nextJob(new FakeSalesforce.Fate(0, 0, ""));
    run(MANY, 0);
    assertThat(org.jobStates()).containsExactly("Failed", "JobComplete");
    assertThat(org.calls(Call.UPSERT)).isEqualTo(2);

    sql("update people set phone = '556'");
    disturb(Call.CREATE_JOB, 9, false, Reply.error(403, "FEATURE_NOT_ENABLED", "No Bulk here"));
    run(MANY, 0);
    assertThat(org.calls(Call.CREATE_JOB)).isOne();
    assertThat(contacts()).extracting(it -> it.get("Phone")).containsOnly("556");
  }

  @Test
  void noLostReplyOrFailingPollMakesASecondJob() {
    people(MANY);
    define();
    List<Runnable> troubles =
        List.of(
            () -> disturb(Call.SET_JOB_STATE, 1, true, Reply.LOST),
            () -> disturb(Call.POLL, 7, false, DOWN),
            () -> disturb(Call.POLL, 7, true, Reply.LOST),
            () -> disturb(Call.RESULTS, 7, false, Reply.LOST));

    for (Runnable trouble : troubles) {
      trouble.run();
      sql("update people set phone = phone || '1'");
      run(MANY, 0);
      assertThat(org.calls(Call.CREATE_JOB)).isOne();
      assertThat(org.calls(Call.UPSERT)).isZero();
    }
    mirrorDeletesAll(MANY);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJobWhoseUploadIsInDoubtIsAbortedRatherThanAddedTo(boolean appends) {
    org.set(Quirk.SECOND_UPLOAD_IS_APPENDED, appends);
    people(MANY);
    define();
    disturb(Call.UPLOAD, 1, true, Reply.LOST);

    run(MANY, 0);

    assertThat(org.jobStates()).containsExactly("Aborted", "JobComplete");
  }

  @Test
  void aRunThatWasKilledPicksItsJobUpAgain() {
    people(MANY);
    define();
    org.holdJobs(true);
    Launched first = rig.launch(Map.of(), "run", Rig.ID);
    awaitRunningJob();
    first.process().destroyForcibly().onExit().join();
    org.finishJobs();

    Rig.Output second = rig.cli("run", Rig.ID);

    assertThat(second.code()).as(second.err()).isZero();
    assertThat(org.jobStates()).containsExactly("JobComplete");
    assertThat(org.calls(Call.UPSERT)).isZero();
    mirrorDeletesAll(MANY);
  }

  @Test
  void aShutdownLeavesTheJobRunningAndALaterRunWaitsItOut() {
    people(MANY);
    define();
    Run interrupted = rig.host().runner().reserve(Trigger.of(Rig.ID, "cli", Scope.NORMAL));
    org.holdJobs(true);
    var driving = rig.driveInBackground(interrupted);
    awaitRunningJob();
    rig.closeHost();
    assertThat(driving.join().status()).isEqualTo(Status.INTERRUPTED);
    assertThat(org.jobStates()).containsExactly("InProgress");

    // With another mapping the interrupted run cannot resume.
    define(SECRET, "", FIELDS + ", FirstName: name");
    assertThat(rig.host().runner().drive(interrupted).status()).isEqualTo(Status.FAILED);
    org.holdJobs(false);

    newerValuesOutlastTheJob();
    assertThat(org.jobStates()).containsExactly("JobComplete");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelAbortsTheJob(boolean runsOn) {
    org.set(Quirk.ABORTED_JOB_RUNS_ON, runsOn);
    people(MANY);
    define();

    assertThat(cancelDuringJob().counts().unsent()).isEqualTo(MANY);
    assertThat(org.jobStates()).containsExactly("Aborted");

    newerValuesOutlastTheJob();
  }

  @Test
  void aCancelEndsThoughTheAbortHangs() {
    people(MANY);
    define("timeout: 1h, " + SECRET, "", FIELDS);
    CompletableFuture<Reply> hanging = new CompletableFuture<>();
    org.hook(
        (call, apply) ->
            call == Call.SET_JOB_STATE && org.calls(call) == 2 ? hanging.join() : apply.get());

    cancelDuringJob();

    hanging.complete(Reply.LOST);
    assertThat(org.jobStates()).containsExactly("InProgress");
  }

  @Test
  void aRunThatFailsAbortsItsJob() {
    people(MANY);
    define();
    disturb(Call.POLL, 1, false, Reply.error(403, "INSUFFICIENT_ACCESS", "No longer allowed"));

    assertThat(failure()).contains("INSUFFICIENT_ACCESS");
    assertThat(org.jobStates()).containsExactly("Aborted");
  }

  private Run cancelDuringJob() {
    org.holdJobs(true);
    Run reserved = rig.host().runner().reserve(Trigger.of(Rig.ID, "cli", Scope.NORMAL));
    var driving = rig.driveInBackground(reserved);
    awaitRunningJob();
    rig.host().runner().cancel(reserved.id());
    assertThat(driving.join().status()).isEqualTo(Status.CANCELED);
    return driving.join();
  }

  /** The next run sends a few rows with new values and removes the rest. */
  private void newerValuesOutlastTheJob() {
    sql("delete from people where id > 3; update people set phone = 'newer'");
    run(MANY, 0);
    org.finishJobs();
    assertThat(contacts())
        .extracting(it -> it.get("Phone"))
        .containsExactly("newer", "newer", "newer");

    sql("update people set phone = 'newest'");
    run(3, 0);
    assertThat(org.calls(Call.POLL)).as("polls of a job that is forgotten").isZero();
  }

  private void awaitRunningJob() {
    await().atMost(Duration.ofSeconds(100)).until(() -> org.jobStates().contains("InProgress"));
  }
}
