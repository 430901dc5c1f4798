package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Faults.refusing;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class BadRowsTest {
  private static final Answer INVALID = Answer.of(400, "Invalid email");

  private final Rig rig = new Rig();
  private final FakeApi api = rig.api;

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void oneBadRowDoesNotSinkItsBatch() {
    rig.withCustomers(100).define(TABLE + batchesOf(100));
    api.behave(refusing(api, id -> id == 37, INVALID));

    Run run = rig.run();

    assertThat(run.counts().succeeded()).isEqualTo(99);
    assertThat(api.records).hasSize(99);
    assertThat(rejections()).containsExactly("37|400|destination|Invalid email");
    assertThat(api.requests()).hasSizeLessThanOrEqualTo(15);
  }

  @Test
  void splittingIsCappedWhenEveryRowIsBadAndTheUntriedRowsStayOwed() {
    rig.withCustomers(1000).define(TABLE + batchesOf(1000) + "retry_failed: false");
    api.behave(request -> INVALID);

    Run run = rig.run();

    assertThat(run.counts().rejected()).isEqualTo(1000);
    assertThat(api.requests()).hasSizeLessThanOrEqualTo(65);
    long triedAlone = api.requests().stream().filter(it -> it.ids().size() == 1).count();
    api.heal();
    assertThat(rig.run().counts().succeeded()).isEqualTo(1000 - triedAlone);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 500})
  void goodRowsAreFoundAmongManyBadOnesAtAnyConcurrency(int status) {
    rig.withCustomers(1000).define("concurrency: 64", TABLE + batchesOf(1000));
    api.behave(refusing(api, id -> id % 10 == 0, Answer.of(status, "no")));

    Run run = rig.run();

    assertThat(api.records).hasSize(900);
    assertThat(run.status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
    assertThat(run.counts().rejected()).isEqualTo(100);
  }

  @Test
  void aBatchThatIsTooLargeIsSplitUntilItFits() {
    rig.withCustomers(2000).define("concurrency: 32", TABLE + batchesOf(1000));
    api.behave(request -> request.ids().size() > 10 ? Answer.of(413, "") : api.apply(request));

    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    assertThat(api.records).hasSize(2000);
  }

  @Test
  void aRowThatCrashesTheServiceIsGivenUpOnAlone() {
    rig.withCustomers(300).define(TABLE + batchesOf(100));
    api.behave(refusing(api, id -> id == 37, Answer.of(500, "NullPointerException")));

    rig.run();

    assertThat(api.records).hasSize(299);
    assertThat(rejections())
        .containsExactly(
            "37|410|abort|Gave up after 5 attempts. The last answer: [500] NullPointerException");
  }

  @ParameterizedTest
  @CsvSource({"400, 1, 300", "400, 100, 300", "500, 1, 30", "500, 10, 30", "503, 1, 30"})
  void badRowsThatComeFirstDoNotStarveGoodOnes(int status, int batch, int bad) {
    rig.withCustomers(600).define(TABLE + batchesOf(batch));
    api.behave(refusing(api, id -> id <= bad, Answer.of(status, "no")));

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
    assertThat(api.records).hasSize(600 - bad);
  }

  @ParameterizedTest
  @CsvSource({"400, 1100", "500, 100"})
  void goodRowsThatFailedInAnOutageAreNotStuckBehindBadOnes(int status, int bad) {
    rig.withCustomers(bad).define("max_attempts: 2", TABLE + ONE_BY_ONE);
    FakeApi.Behaviour usual = refusing(api, id -> id <= bad, Answer.of(status, "no"));
    api.behave(usual);
    rig.run();
    rig.run();
    rig.db.execute("insert into customers values (9999, 'late@example.com', 'free')");
    api.behave(request -> Answer.of(503, "down"));
    rig.run();
    api.behave(usual);

    rig.run();

    assertThat(api.records).containsOnlyKeys("9999");
  }

  @Test
  void aRowThatAlwaysGets429DoesNotHoldUpTheOthers() {
    rig.withCustomers(400).define("backoff: 20ms\nconcurrency: 1", TABLE + ONE_BY_ONE);
    api.behave(refusing(api, id -> id == 1, Answer.of(429, "This contact is updated too often")));

    Run run = rig.run();

    assertThat(run.counts().succeeded()).isEqualTo(399);
    assertThat(api.upsertedIds()).filteredOn("1"::equals).hasSizeLessThan(20);
  }

  @Test
  void rowsOfARefusedBatchThatWasPartlyAppliedAreDeletedWhenTheyLeave() {
    rig.withCustomers(3).define(TABLE + batchesOf(3) + "mode: mirror");
    api.behave(
        request -> {
          if (request.ids().size() < 3) {
            return request.ids().contains("1") ? Answer.of(429, "") : api.apply(request);
          }
          api.records.put("1", request.rows().get(0));
          return INVALID;
        });
    rig.run();
    api.heal();
    rig.db.execute("delete from customers where id = 1");

    rig.run();

    assertThat(api.records).containsOnlyKeys("2", "3");
  }

  private List<String> rejections() {
    return rig.db.rows(
        "select primary_key, error_code, error_origin, error_reason from _backhaul.rej_customers");
  }
}
