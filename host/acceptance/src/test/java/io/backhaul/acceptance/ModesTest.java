package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.run.Status.HELD;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.spi.Json;
import io.backhaul.sync.Scope;
import org.junit.jupiter.api.Test;

class ModesTest extends Scenario {
  private static final String EACH = TABLE + ENDPOINTS;
  private static final String EDITS =
      """
      update customers set plan = 'pro' where id = 1;
      delete from customers where id = 2;
      insert into customers values (9, 'new', 'free')""";

  @Test
  void mirrorDeletesOnlyWhatItSent() {
    api.records.put("X", Json.object().build());
    synced(3, EACH + "mode: mirror");
    sql(EDITS);

    run("added=1 changed=1 removed=1 succeeded=3");

    assertThat(sent("id")).containsExactly("/delete 2", "/insert 9", "/update 1");
    assertThat(api.records).containsOnlyKeys("X", "1", "3", "9");
  }

  @Test
  void upsertDeletesNothingUntilTheModeBecomesMirror() {
    synced(3, EACH);
    sql(EDITS);
    run("added=1 changed=1 succeeded=2");
    assertThat(sent("id")).containsExactly("/insert 9", "/update 1");
    runSendsNothing();

    rig.define(EACH + "mode: mirror");
    run("removed=1 succeeded=1");
    assertThat(sent("email")).containsExactly("/delete user2@example.com");
  }

  @Test
  void insertSkipsChangesUntilTheModeBecomesUpsert() {
    synced(3, EACH + "mode: insert");
    sql(EDITS);
    Run run = run("added=1 changed=1 succeeded=1 skipped=1");
    assertThat(sent("id")).containsExactly("/insert 9");
    assertThat(
            rows(
                "select sync_run_id, primary_key, status from _backhaul.sync_log where outcome = 'skipped'"))
        .containsExactly(run.id() + "|1|succeeded");
    runSendsNothing();

    sql("insert into customers values (2, 'back', 'free')");
    run("added=1 skipped=1");
    rig.define(EACH);
    run("resent=2 succeeded=2");
    assertThat(sent("id")).containsExactlyInAnyOrder("/update 1", "/update 2");
  }

  @Test
  void allSendsEveryRowInEveryRun() {
    synced(3, EACH + "mode: all");
    sql(EDITS);
    run("added=1 changed=1 resent=1 succeeded=3");
    assertThat(sent("id")).containsExactlyInAnyOrder("/insert 9", "/update 1", "/update 3");
    run("resent=3 succeeded=3");

    rig.define(EACH);
    runSendsNothing();
  }

  @Test
  void aTargetWithOnlyInsertSkipsUpdates() {
    synced(3, TABLE + "target: {insert: {path: /insert}}");
    sql(EDITS);
    run("added=1 changed=1 succeeded=1 skipped=1");
    assertThat(sent("id")).containsExactly("/insert 9");

    run(Scope.FULL, "resent=3 succeeded=3");
    assertThat(sent("id")).containsExactlyInAnyOrder("/insert 1", "/insert 3", "/insert 9");
    runSendsNothing();
  }

  @Test
  void aTargetWithOnlyUpdateSkipsNewRowsAndSendsTheirLaterChanges() {
    rig.withCustomers(3).define(TABLE + "target: {update: {path: /update}}");
    run("added=3 skipped=3");
    sql(EDITS);
    run("added=1 changed=1 succeeded=1 skipped=1");
    assertThat(sent("id")).containsExactly("/update 1");
    runSendsNothing();

    rig.define(EACH + "mode: mirror");
    run("resent=2 succeeded=2");
    assertThat(sent("id")).containsExactlyInAnyOrder("/insert 3", "/insert 9");
  }

  @Test
  void fullResendsEveryRowAndDeliversPendingDeletes() {
    synced(3, EACH + "mode: mirror\nretry_failed: false");
    reject(Request::deletes);
    sql("delete from customers where id = 3");
    run("removed=1 rejected=1");
    api.heal();
    sql(EDITS);

    run(Scope.FULL, "added=1 changed=1 removed=1 resent=1 succeeded=4");
    assertThat(api.records).containsOnlyKeys("1", "9");
    run(Scope.FULL, "resent=2 succeeded=2");
    runSendsNothing();
  }

  @Test
  void aBaselineSendsNothingAndLaterRunsCarryOnFromIt() {
    rig.withCustomers(3).define(EACH + "mode: mirror");
    Run baseline = run(Scope.BASELINE, "added=3 skipped=3");
    assertThat(api.requests()).isEmpty();
    assertThat(exported(baseline, "status")).containsExactly("skipped", "skipped", "skipped");
    sql(EDITS);
    reject(request -> true);
    run("added=1 changed=1 removed=1 rejected=3");
    assertThat(sent("id")).containsExactly("/delete 2", "/insert 9", "/update 1");

    run(Scope.BASELINE, "");
    runSendsNothing();
  }

  @Test
  void mirroringNeverDeletesALiveRow() {
    synced(21, MIRROR);
    runSendsNothing();

    rig.define(
        MIRROR.replace(
            "table: customers", "query: select * from customers where 1 / (id - 11) < 9"));
    assertThat(failure()).contains("division by zero");

    rig.define(MIRROR.replace("table: customers", "query: select * from customers limit 0"));
    assertThat(run("removed=21 unsent=21").status()).isEqualTo(HELD);
    assertThat(api.requests()).isEmpty();

    rig.define(MIRROR);
    sql("update customers set plan = 'pro'");
    rejectId("5");
    run("added=21 succeeded=20 rejected=1");
    assertThat(api.deletedIds()).isEmpty();
    run("resent=1 rejected=1");
    assertThat(sent("id")).containsExactly("/upsert 5");
    assertThat(api.records).hasSize(21);
  }
}
