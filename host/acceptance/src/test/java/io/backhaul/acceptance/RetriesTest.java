package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Faults.gap;
import static io.backhaul.acceptance.Faults.refusing;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class RetriesTest {
  private final Rig rig = new Rig();
  private final FakeApi api = rig.api;

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void eachPassingFailureIsRetriedWithTheSameRequestAndKey() {
    rig.withCustomers(8).define("timeout: 2s", TABLE + ONE_BY_ONE);
    List<Integer> statuses = List.of(408, 429, 500, 502, 503, 504, Answer.NONE.status());
    Set<String> failedOnce = ConcurrentHashMap.newKeySet();
    api.behave(
        request -> {
          String id = request.ids().get(0);
          if (!failedOnce.add(id)) {
            return api.apply(request);
          }
          if (id.equals("8")) {
            return Faults.hang();
          }
          return Answer.of(statuses.get(Integer.parseInt(id) - 1), "later");
        });

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.COMPLETED);
    assertThat(api.records).hasSize(8);
    assertThat(api.requests().stream().collect(Collectors.groupingBy(RetriesTest::key)).values())
        .hasSize(8)
        .allSatisfy(
            attempts -> {
              assertThat(attempts).hasSizeGreaterThan(1);
              assertThat(attempts).extracting(Request::body).containsOnly(attempts.get(0).body());
            });
  }

  @Test
  void theWaitBetweenAttemptsDoubles() {
    rig.withCustomers(1).define("backoff: 100ms\nmax_attempts: 4", TABLE + ONE_BY_ONE);
    api.behave(request -> Answer.of(503, ""));

    rig.run();

    List<Request> attempts = api.requests();
    assertThat(attempts).hasSize(4);
    for (int n = 0; n < 3; n++) {
      assertThat(gap(attempts.get(n), attempts.get(n + 1)).toMillis())
          .isGreaterThanOrEqualTo(50L << n);
    }
  }

  @Test
  void aRowThatIsGivenUpOnKeepsTheLastAnswerAndStaysOwed() {
    rig.withCustomers(3).define("max_attempts: 3", TABLE + ONE_BY_ONE + "retry_failed: false");
    AtomicInteger attempts = new AtomicInteger();
    api.behave(
        request ->
            request.ids().contains("2")
                ? Answer.of(503, "outage " + attempts.incrementAndGet())
                : api.apply(request));

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
    assertThat(
            rig.db.rows(
                "select primary_key, error_code, error_origin, error_reason from _backhaul.rej_customers"))
        .containsExactly("2|410|abort|Gave up after 3 attempts. The last answer: [503] outage 3");
    api.heal();
    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    assertThat(api.upsertedIds()).containsExactly("2");
  }

  @Test
  void eachPartOfASplitBatchHasItsOwnKey() {
    rig.withCustomers(8).define(TABLE + batchesOf(8));
    api.behave(refusing(api, id -> id == 3, Answer.of(400, "no")));

    rig.run();

    assertThat(api.requests()).hasSize(7).extracting(RetriesTest::key).doesNotHaveDuplicates();
  }

  @Test
  void aValueThatReturnsIsSentWithANewKey() {
    rig.withCustomers(1).define(TABLE + ONE_BY_ONE);
    List<Request> sent = new ArrayList<>();

    for (String plan : List.of("free", "pro", "free", "pro")) {
      rig.db.execute("update customers set plan = '" + plan + "'");
      rig.run();
      sent.addAll(api.requests());
    }

    assertThat(sent.get(3).body()).isEqualTo(sent.get(1).body());
    assertThat(sent).extracting(RetriesTest::key).doesNotHaveDuplicates();
  }

  @Test
  void rowsWithTheSameBodyHaveDifferentKeys() {
    rig.withCustomers(2).define(TABLE + ONE_BY_ONE + "mapping: {plan: plan}");

    rig.run();

    assertThat(api.requests())
        .extracting(Request::body)
        .containsExactly("{\"plan\":\"free\"}", "{\"plan\":\"free\"}");
    assertThat(api.requests()).extracting(RetriesTest::key).doesNotHaveDuplicates();
  }

  @Test
  void resultsAreMatchedByKeyAndARowLeftOutIsSentAgain() {
    rig.withCustomers(4)
        .define(
            TABLE
                + """
                target:
                  batch_size: 4
                  upsert: {path: /upsert}
                  row_errors: {path: results, key: id, status: state, success: [ok], message: why}
                """);
    String shuffled =
        """
        {"results": [{"id": 3, "state": "ok"}, {"id": 1, "state": "ok"},
                     {"id": 2, "state": "failed", "why": "Blocked domain"}]}""";
    api.behave(
        request ->
            request.ids().size() == 4
                ? Answer.of(207, shuffled)
                : Answer.of(200, "{\"results\": [{\"id\": 4, \"state\": \"ok\"}]}"));

    Run run = rig.run();

    assertThat(api.upsertedIds()).containsExactly("1", "2", "3", "4", "4");
    assertThat(rig.logged(run))
        .containsExactly(
            "1|insert|succeeded", "2|insert|rejected", "3|insert|succeeded", "4|insert|succeeded");
    assertThat(rig.db.rows("select error_reason from _backhaul.rej_customers"))
        .containsExactly("Blocked domain");
  }

  @Test
  void aRejectedRowGoesOutAgainWithItsNewestValues() {
    rig.withCustomers(3).define(TABLE + ONE_BY_ONE);
    api.behave(refusing(api, id -> id < 3, Answer.of(422, "no")));
    rig.run();
    api.heal();
    rig.db.execute("update customers set plan = 'pro' where id = 1");

    rig.run();

    assertThat(api.upsertedIds()).containsExactlyInAnyOrder("1", "2");
    assertThat(api.records.get("1").getString("plan")).isEqualTo("pro");
  }

  @Test
  void withoutRetryFailedARejectedRowWaitsUntilItChanges() {
    rig.withCustomers(3).define(TABLE + batchesOf(3) + "retry_failed: false");
    api.behave(refusing(api, id -> id < 3, Answer.of(422, "no")));
    rig.run();
    api.heal();
    rig.db.execute("update customers set plan = 'pro' where id = 1");

    rig.run();

    assertThat(api.upsertedIds()).containsExactly("1");
  }

  private static String key(Request request) {
    return UUID.fromString(request.headers().getFirst("Idempotency-Key")).toString();
  }
}
