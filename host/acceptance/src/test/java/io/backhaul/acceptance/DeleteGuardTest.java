package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static io.backhaul.run.Status.COMPLETED;
import static io.backhaul.run.Status.HELD;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.sync.Scope;
import org.junit.jupiter.api.Test;

class DeleteGuardTest extends Scenario {
  private static final String LARGE_BATCHES = TABLE + "mode: mirror\n" + batchesOf(1000);

  @Test
  void deletesWaitOnlyPastBothLimitsOfAThreshold() {
    rig.withCustomers(0).define(LARGE_BATCHES);
    assertThat(held(400, 100)).isFalse();
    assertThat(held(399, 100)).isTrue();
    assertThat(held(300, 99)).isFalse();
    assertThat(held(20, 10)).isFalse();
    assertThat(held(19, 10)).isTrue();
    assertThat(held(10, 9)).isFalse();
    assertThat(held(1, 1)).as("an empty model").isTrue();

    rig.define(LARGE_BATCHES + "delete_guard: {percent: 5, min_rows: 2}");
    assertThat(held(30, 2)).isTrue();
    rig.define(LARGE_BATCHES + "delete_guard: {enabled: false}");
    assertThat(held(200, 200)).isFalse();
  }

  @Test
  void heldDeletesKeepWaitingWhileOtherChangesGoOut() {
    synced(20, MIRROR);
    sql("delete from customers where id > 8; update customers set plan = 'pro' where id = 1");
    Run held = run("changed=1 removed=12 succeeded=1 unsent=12");
    assertThat(held.status()).isEqualTo(HELD);
    assertThat(held.notes())
        .singleElement()
        .asString()
        .contains("12 of 20", "held for approval: 12");
    assertThat(sent("id")).containsExactly("/upsert 1");
    assertThat(rows("select distinct error_reason from _backhaul.sync_log where status = 'failed'"))
        .containsExactly("This delete waits for approval.");

    sql("delete from customers where id = 8");
    assertThat(run("removed=1 resent=12 succeeded=1 unsent=12").status()).isEqualTo(HELD);
    assertThat(sent("id")).containsExactly("/delete 8");
    assertThat(run(Scope.FULL, "resent=19 succeeded=7 unsent=12").status()).isEqualTo(HELD);

    sql("insert into customers select g, 'back', 'free' from generate_series(9, 20) g");
    assertThat(run("added=12 succeeded=12").status()).isEqualTo(COMPLETED);
    assertThat(text(rig.approve(held).counts())).isEmpty();
    assertThat(api.records).hasSize(19);
  }

  @Test
  void approvalReleasesOnlyTheKeysThatWereReviewed() {
    synced(40, MIRROR);
    sql("delete from customers where id > 15");
    Run reviewed = run("removed=25 unsent=25");
    sql("insert into customers values (39, 'back', 'free'), (40, 'back', 'free')");
    run("added=2 resent=23 succeeded=2 unsent=23");
    sql("delete from customers where id between 4 and 15 or id = 40");

    Run approval = rig.approve(reviewed);

    assertThat(api.deletedIds())
        .containsExactlyInAnyOrderElementsOf(rows("select generate_series(16, 38)"));
    assertThat(approval.status()).isEqualTo(HELD);
    assertThat(approval.held()).isEqualTo(13);
    assertThat(rig.approve(approval).status()).isEqualTo(COMPLETED);
    assertThat(api.records).containsOnlyKeys("1", "2", "3", "39");
  }

  @Test
  void aReleasedDeleteThatFailsNeedsNoSecondApproval() {
    synced(1, MIRROR);
    sql("delete from customers");
    Run held = run("removed=1 unsent=1");
    reject(Request::deletes);
    assertThat(text(rig.approve(held).counts())).isEqualTo("resent=1 rejected=1");
    api.heal();

    run("resent=1 succeeded=1");
    assertThat(api.records).isEmpty();
  }

  @Test
  void deletesThatComeWithNewlyNullKeysWait() {
    synced(20, MIRROR);
    sql("insert into customers values (null, 'always', 'free')");
    run("invalid=1");
    sql("delete from customers where id = 1");
    run("invalid=1 removed=1 succeeded=1");

    sql("update customers set id = null where id = 2");
    Run held = run("invalid=2 removed=1 unsent=1");

    assertThat(held.notes()).singleElement().asString().contains("NULL key");
    assertThat(api.records).containsKey("2");
  }

  @Test
  void rowsThatLeftBeforeMirrorModeMeetTheGuard() {
    synced(20, UPSERT);
    sql("delete from customers where id > 5");
    runSendsNothing();
    rig.define(MIRROR);

    assertThat(run("removed=15 unsent=15").status()).isEqualTo(HELD);
    rig.define(UPSERT);
    runSendsNothing();
    rig.define(MIRROR);
    run("resent=15 unsent=15");
  }

  /** Whether deleting some of so many delivered rows is held. */
  private boolean held(int rows, int deleted) {
    sql("truncate customers; insert into customers select generate_series(1, " + rows + ")");
    rig.run(Scope.BASELINE);
    sql("delete from customers where id <= " + deleted);
    Run run = rig.run();
    assertThat(run.counts().removed()).isEqualTo(deleted);
    assertThat(api.deletedIds()).hasSize(run.status() == HELD ? 0 : deleted);
    return run.status() == HELD;
  }
}
