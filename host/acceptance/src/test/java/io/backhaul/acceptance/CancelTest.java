package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Faults.count;
import static io.backhaul.acceptance.Faults.eventually;
import static io.backhaul.acceptance.Faults.refusing;
import static io.backhaul.acceptance.Faults.reserve;
import static io.backhaul.acceptance.Rig.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.run.Dispatcher;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each wait here would outlast the test's timeout, so only a cancel that works can end it. */
@Timeout(120)
class CancelTest {
  private static final String LONG_QUERY =
      "pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'";

  private final Rig rig = new Rig().withCustomers(10);
  private final FakeApi api = rig.api;

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void endsALongQueryInTheWarehouse() {
    rig.define("query: select id from customers, pg_sleep(3600)\nprimary_key: id\n" + ONE_BY_ONE);

    Run run = cancelOnce(() -> count(rig, LONG_QUERY) == 1);

    assertThat(run.counts().operations()).isZero();
    assertThat(count(rig, LONG_QUERY)).isZero();
    assertThat(api.requests()).isEmpty();
  }

  @Test
  void endsABackoffAndLogsTheLastAnswer() {
    rig.define("backoff: 1h\nconcurrency: 1", TABLE + ONE_BY_ONE + "retry_failed: false");
    api.behave(refusing(api, id -> id == 4, Answer.of(502, "Bad gateway")));

    Run run = cancelOnce(() -> latest().counts().succeeded() == 9);

    assertThat(rig.db.rows("select error_reason from _backhaul.sync_log where status = 'failed'"))
        .singleElement()
        .asString()
        .contains("[502] Bad gateway");
    theRestIsOwed(run, 1);
  }

  @Test
  void endsAWaitThatTheDestinationAskedFor() {
    rig.define("max_wait: 2h\nconcurrency: 1", TABLE + ONE_BY_ONE);
    api.behave(refusing(api, id -> id > 3, new Answer(429, "", Map.of("Retry-After", "3600"))));

    Run run = cancelOnce(() -> api.requests().size() == 4 && latest().counts().succeeded() == 3);

    assertThat(api.requests()).hasSize(4);
    assertThat(failedInTheLog(run)).isEqualTo(7);
  }

  @Test
  void endsAWaitForTheRateLimit() {
    rig.define("rate_limit: 1/h", TABLE + ONE_BY_ONE);

    Run run = cancelOnce(() -> latest().counts().succeeded() == 1);

    assertThat(api.requests()).hasSize(1);
    assertThat(failedInTheLog(run)).isEqualTo(9);
  }

  @Test
  void endsARequestThatHangs() {
    hangAfterThree();

    Run run = cancelOnce(() -> api.requests().size() == 4);

    theRestIsOwed(run, 7);
  }

  @Test
  void endsASignInThatHangs() {
    rig.define(
        "timeout: 1h\nauth: {type: oauth2, token_url: '%s/token', client_id: me, client_secret: hunter22}"
            .formatted(api.url()),
        TABLE + ONE_BY_ONE);
    api.behave(request -> Faults.hang());

    Run run = cancelOnce(() -> api.requests().size() == 1);

    assertThat(failedInTheLog(run)).isEqualTo(10);
  }

  @Test
  void aQueuedRunEndsAtOnceAndLeavesTheRunningOneAlone() {
    hangAfterThree();
    Run running = reserve(rig, Rig.ID);
    CompletableFuture<Run> unused = rig.driveInBackground(running);
    eventually(() -> api.requests().size() == 4);
    Run queued = rig.host().runner().trigger(Trigger.of(Rig.ID, "api", Scope.NORMAL));

    assertThat(rig.cli("cancel", queued.id()).code()).isZero();

    assertThat(latest().status()).isEqualTo(Status.CANCELED);
    assertThat(latest().startedAt()).isEmpty();
    assertThat(rig.host().runs().get(running.id()).status().ended()).isFalse();
  }

  @Test
  void anInterruptedRunIsClosedAndNeverResumes() {
    hangAfterThree();
    Run run = rig.host().runner().trigger(Trigger.of(Rig.ID, "api", Scope.NORMAL));
    try (Dispatcher dispatcher = Dispatcher.start(rig.host().runner(), rig.host().runs())) {
      eventually(() -> api.requests().size() == 4);
    }
    rig.closeHost();
    assertThat(latest().status()).isEqualTo(Status.INTERRUPTED);

    assertThat(rig.cli("cancel", run.id()).code()).isZero();

    assertThat(api.requests()).hasSize(4);
    theRestIsOwed(Rig.checked(latest()), 7);
    assertThat(rig.host().runs().get(run.id()).status()).isEqualTo(Status.CANCELED);
  }

  @Test
  void theCancelCommandReachesARunOfAnotherHost() {
    hangAfterThree();
    Run run = reserve(rig, Rig.ID);
    CompletableFuture<Run> ended = rig.driveInBackground(run);
    eventually(() -> api.requests().size() == 4);

    Rig.Output output = rig.cli("cancel", run.id());

    assertThat(output.code()).isZero();
    assertThat(output.out()).contains("canceled", "3 succeeded", "7 unsent");
    assertThat(ended.join().status()).isEqualTo(Status.CANCELED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "INT"})
  void aSignalCancelsTheRunCommand(String signal) throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "kill -" + signal + " $$").start().waitFor() != 0,
        "A build that a script started in the background passes on that this signal is ignored");
    hangAfterThree();
    Launched process = rig.launch(Map.of(), "run", Rig.ID, "--json");
    eventually(() -> api.requests().size() == 4 && process.err().contains(" of 10 rows sent"));

    process.signal(signal);

    Rig.Output output = process.finish();
    assertThat(output.code()).isEqualTo(1);
    assertThat(output.lastLine().getString("status")).isEqualTo("canceled");
    assertThat(output.err()).doesNotContain("\r", "\u001b", "Exception");
    theRestIsOwed(latest(), 7);
  }

  private void hangAfterThree() {
    rig.define("timeout: 1h\nconcurrency: 1", TABLE + ONE_BY_ONE + "retry_failed: false");
    api.behave(request -> api.records.size() < 3 ? api.apply(request) : Faults.hang());
  }

  private Run cancelOnce(Callable<Boolean> reached) {
    Run reserved = reserve(rig, Rig.ID);
    CompletableFuture<Run> ended = rig.driveInBackground(reserved);
    eventually(reached);
    rig.host().runner().cancel(reserved.id());
    Run run = ended.orTimeout(1, TimeUnit.MINUTES).join();
    assertThat(run.status()).isEqualTo(Status.CANCELED);
    assertThat(run.error()).isEmpty();
    return run;
  }

  private void theRestIsOwed(Run canceled, int rows) {
    assertThat(canceled.counts().unsent()).isEqualTo(rows);
    assertThat(failedInTheLog(canceled)).isEqualTo(rows);
    api.heal();
    assertThat(rig.run().counts().succeeded()).isEqualTo(rows);
    assertThat(api.records).hasSize(10);
  }

  private int failedInTheLog(Run run) {
    return count(
        rig,
        "_backhaul.sync_log where status = 'failed' and outcome = 'unsent' and sync_run_id = '%s'"
            .formatted(run.id()));
  }

  private Run latest() {
    return Faults.runs(rig).get(0);
  }
}
