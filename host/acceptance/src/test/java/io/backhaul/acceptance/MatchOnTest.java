package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.RunLog;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MatchOnTest extends Scenario {
  private static final String MATCHED =
      TABLE + "mode: mirror\n" + ENDPOINTS.replace("{insert", "{match_on: email, insert");

  @BeforeEach
  void deliverThreeRecords() {
    api.knowsRecordsBy("email");
    sql(
        """
        create table customers (id int, email text, plan text);
        insert into customers values (1, 'a', 'free'), (2, 'b', 'free'), (3, 'c', 'free')""");
    rig.define(MATCHED);
    run("added=3 succeeded=3");
  }

  @Test
  void aValueThatMovesBetweenKeysIsNeverDeleted() {
    sql("update customers set id = 9 where id = 1");
    run("added=1 succeeded=1");
    assertThat(sent("email")).containsExactly("/update a");

    sql("update customers set email = translate(email, 'bc', 'cb')");
    run("changed=2 succeeded=2");
    assertThat(sent("email")).containsExactlyInAnyOrder("/update b", "/update c");
    assertThat(api.records).containsOnlyKeys("a", "b", "c");
    runSendsNothing();
  }

  @Test
  void aChangedValueKeepsItsOldRecordUntilTheNewOneIsConfirmed() {
    reject(request -> request.values("email").contains("z"));
    sql("update customers set email = 'z' where id = 1");
    Run run = run("changed=1 removed=1 rejected=1 unsent=1");
    assertThat(sent("email")).containsExactly("/insert z");
    assertThat(exported(run, "operation", "status", "error_reason"))
        .containsExactly(
            "insert|rejected|Refused",
            "delete|unsent|Not attempted. A row's old record is deleted only once its new one is confirmed.");
    var unsent =
        new RunLog.Filter(Optional.of(RowStatus.UNSENT), Optional.empty(), Optional.empty(), 0);
    assertThat(rig.host().explanations().rows(run, unsent, 10))
        .singleElement()
        .satisfies(
            row ->
                assertThat(row.result().errorReason().orElseThrow()).startsWith("Not attempted."));

    api.heal();
    run("resent=2 succeeded=2");
    assertThat(sent("email")).containsExactly("/insert z", "/delete a");
    assertThat(api.records).containsOnlyKeys("z", "b", "c");
  }

  @Test
  void aDeleteNamesTheValueThatWasConfirmed() {
    reject(request -> request.values("email").contains("z"));
    sql("update customers set email = 'z' where id = 1");
    run("changed=1 removed=1 rejected=1 unsent=1");
    rig.clock.advance(Duration.ofDays(90));
    run("resent=2 rejected=1 unsent=1");

    sql("delete from customers where id = 1");
    run("removed=1 resent=1 succeeded=1 skipped=1");

    assertThat(sent("email")).containsExactly("/delete a");
    assertThat(api.records).containsOnlyKeys("b", "c");
  }

  @Test
  void anOwedDeleteIsDroppedWhenAnotherKeyTakesItsValue() {
    reject(Request::deletes);
    sql("delete from customers where id = 1");
    run("removed=1 rejected=1");
    api.heal();

    sql("insert into customers values (9, 'a', 'pro')");
    run("added=1 succeeded=1");

    assertThat(sent("email")).containsExactly("/update a");
    runSendsNothing();
  }

  @Test
  void nullAndSharedValuesAreInvalidAndDeleteNothing() {
    sql("update customers set email = case id when 1 then null else 'b' end");

    assertThat(exported(run("invalid=3"), "error_reason"))
        .containsExactlyInAnyOrder(
            "The match value is NULL.",
            "2 rows have this match value, so none is sent.",
            "2 rows have this match value, so none is sent.");

    sql("update customers set email = 'a' where id = 1; delete from customers where id = 2");
    run("added=2 removed=1 succeeded=3");
    assertThat(api.records).containsOnlyKeys("a", "b");
  }
}
