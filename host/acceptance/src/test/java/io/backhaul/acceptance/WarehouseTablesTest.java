package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WarehouseTablesTest extends Scenario {
  private static final String EDITS =
      """
      update customers set plan = 'pro' where id in (1, 2);
      delete from customers where id = 3;
      insert into customers values (5, 'new', 'free')""";

  @Test
  void theLogTheSnapshotAndTheRejectionsTellARunsStory() {
    Run first = synced(4, MIRROR + "mapping: {id: id, contact.mail: email, tier: plan}");
    sql(EDITS);
    rejectId("2");
    Run run = run("added=1 changed=2 removed=1 succeeded=3 rejected=1");

    assertThat(
            rows(
                """
                select connection_id, primary_key, operation, status, error_reason, outcome, error_code,
                  sync_started_at <= sync_finished_at
                from _backhaul.sync_log where sync_run_id = '%s' order by 2"""
                    .formatted(run.id())))
        .containsExactly(
            "customers|1|update|succeeded|null|succeeded|null|t",
            "customers|2|update|failed|Refused|rejected|422|t",
            "customers|3|delete|succeeded|null|succeeded|null|t",
            "customers|5|insert|succeeded|null|succeeded|null|t");
    assertThat(rows("select * from " + snapshot(run) + " order by id"))
        .containsExactly(
            "1|user1@example.com|pro|1|update",
            "2|user2@example.com|pro|2|update",
            "3|user3@example.com|free|3|delete",
            "4|user4@example.com|free|4|unchanged",
            "5|new|free|5|insert");
    assertThat(columns(snapshot(run)))
        .containsExactly(
            "id|bigint", "email|text", "plan|text", "backhaul_key|text", "backhaul_operation|text");
    assertThat(rows("select * from _backhaul.rej_customers"))
        .singleElement()
        .asString()
        .startsWith(run.id() + "|2|update|422|destination|Refused|2");
    assertThat(
            rows(
                "select * from _backhaul.sync_log where primary_key='2' and connection_id='customers'"))
        .extracting(row -> row.split("\\|", 3)[1])
        .containsExactlyInAnyOrder(first.id(), run.id());
    assertThat(failuresJoinedOn("backhaul_key", run)).endsWith("user2@example.com|pro|2|update");
  }

  @Test
  void eachRecipeOfTheManualFindsARejectedRow() throws IOException {
    rig.withCustomers(2).define(UPSERT);
    rejectId("2");
    Run run = run("added=2 succeeded=1 rejected=1");

    assertThat(ManualTest.sql("warehouse-tables.md"))
        .hasSize(3)
        .map(recipe -> rows(recipe.replace("RUN", run.id())))
        .allMatch(found -> found.size() == 1 && found.get(0).contains("Refused"));
  }

  @Test
  void aTextKeyJoinsTheLogOnItsOwnColumn() {
    rig.withCustomers(2).define("table: customers\nprimary_key: email\n" + BATCHES);
    rejectId("2");

    assertThat(failuresJoinedOn("email", run("added=2 succeeded=1 rejected=1")))
        .endsWith("user2@example.com|2|free|user2@example.com|insert");
  }

  @Test
  void laterRunsEditsAndResetsLeaveOlderSnapshotsAndExportsAsTheyWere() {
    Run first = synced(4, MIRROR);
    sql(EDITS);
    Run second = run("added=1 changed=2 removed=1 succeeded=4");
    List<Object> before = List.of(account(first), account(second));

    sql("alter table customers alter plan type int using 7; delete from customers where id = 1");
    rig.define(MIRROR + "mapping: {id: id, tier: plan}");
    Run third = run("changed=3 removed=1 succeeded=4");
    assertThat(columns(snapshot(third))).startsWith("id|bigint", "plan|integer");
    rig.host().states().reset(ID, owed -> {});
    run("added=3 succeeded=3");

    assertThat(List.of(account(first), account(second))).isEqualTo(before);
  }

  @Test
  void aDeletedRowShowsItsValuesInASnapshotThatComesWithARename() {
    synced(2, MIRROR + "mapping: {id: id, a: email}");
    sql("delete from customers where id = 2");
    rig.define(MIRROR + "mapping: {id: id, b: email}");

    Run run = run("changed=1 removed=1 succeeded=2");

    assertThat(rows("select email, backhaul_operation from " + snapshot(run) + " order by 1"))
        .containsExactly("user1@example.com|update", "user2@example.com|delete");
  }

  @Test
  void aSnapshotThatIsDroppedWithItsTypeIsNotMissed() {
    sql(
        """
        create type mood as enum ('ok');
        create table customers as select 1 as id, 'ok'::mood as mood""");
    rig.define(UPSERT + "snapshots: {keep: 1}");
    run("added=1 succeeded=1");

    sql("drop table customers; drop type mood cascade");
    sql("create table customers as select 1 as id, 'ok' as mood");

    Run run = run("");
    assertThat(snapshots()).containsExactly(snapshot(run));
  }

  @Test
  void onlyTheNewestSnapshotsAreKept() {
    synced(1, UPSERT + "snapshots: {keep: 2}");
    Run second = run("");
    Run third = run("");
    assertThat(snapshots()).containsExactly(snapshot(second), snapshot(third));
  }

  @Test
  void aUsersViewOfAnOldSnapshotDoesNotStopRetention() {
    String connection = UPSERT + "snapshots: {keep: 1}";
    Run first = synced(1, connection);
    sql("create view mine as table " + snapshot(first));
    sql("update customers set plan = 'pro'");
    run("changed=1 succeeded=1");
    rig.clock.advance(Duration.ofDays(31));

    Run last = run("");

    assertThat(rows("select count(*) from _backhaul.sync_log")).containsExactly("0");
    assertThat(snapshots()).containsExactly(snapshot(first), snapshot(last));
    assertThat(rows("select plan from mine")).containsExactly("free");
    sql("drop view mine");
    Run next = run("");
    assertThat(snapshots()).containsExactly(snapshot(next));
  }

  @Test
  void withEverythingSwitchedOffNothingShowsAndNothingIsLost() {
    rig.withCustomers(2)
        .define(
            MIRROR
                + "sync_log: {enabled: false}\nsnapshots: {enabled: false}\nfailures: {retain: false}");
    rejectId("2");
    Run run = run("added=2 succeeded=1 rejected=1");

    assertThat(rows("table _backhaul.sync_log")).isEmpty();
    assertThat(rows("table _backhaul.rej_customers")).isEmpty();
    assertThat(snapshots()).isEmpty();
    assertThat(exported(run, "status", "error_code", "error_reason"))
        .containsExactly("succeeded|null|null", "rejected|422|null");
    api.heal();
    run("resent=1 succeeded=1");
  }

  @Test
  void retentionDropsEachKindOfRecordInItsTimeAndNothingThatIsStillNeeded() {
    String settings = "snapshots: {keep: 1}\nsync_log: {days: 2}\nfailures: {days: 10}\n";
    Run first = synced(4, MIRROR + settings);
    sql(EDITS);
    reject(Request::deletes);
    Run second = run("added=1 changed=2 removed=1 succeeded=3 rejected=1");
    List<List<JsonObject>> exports = List.of(rig.exported(first), rig.exported(second));
    rig.define(MIRROR + settings + "retry_failed: false");

    rig.clock.advance(Duration.ofDays(7).minusHours(1));
    sql("update customers set plan = 'team' where id = 1");
    Run third = run("changed=1 succeeded=1");
    assertThat(rows("select sync_run_id from _backhaul.sync_log")).containsExactly(third.id());
    assertThat(List.of(rig.exported(first), rig.exported(second))).isEqualTo(exports);

    rig.clock.advance(Duration.ofDays(1));
    runSendsNothing();
    assertThatThrownBy(() -> rig.exported(second)).hasMessageContaining("seven days");
    assertThat(exported(third, "row")).singleElement().asString().contains("team");
    assertThat(rows("select primary_key from _backhaul.rej_customers")).containsExactly("3");

    rig.clock.advance(Duration.ofDays(400));
    runSendsNothing();
    assertThat(rows("table _backhaul.rej_customers")).isEmpty();
    assertThat(rows("select primary_key from _backhaul.history_customers_" + first.id()))
        .containsExactly("3");
    assertThat(rows("table _backhaul.sync_operation")).isEmpty();
    api.heal();
    rig.define(MIRROR + settings);
    run("resent=1 succeeded=1");
    assertThat(sent("email")).containsExactly("/delete user3@example.com");
  }

  @Test
  void theTablesOfAStateThatWasResetGoOnceNothingNeedsThem() {
    Run first = synced(1, UPSERT + "snapshots: {keep: 1}");
    rig.host().states().reset(ID, owed -> {});
    run("added=1 succeeded=1");
    String tables = "select relname from pg_class where relname like '%" + first.id() + "'";
    assertThat(rows(tables)).isNotEmpty();

    rig.clock.advance(Duration.ofDays(8));
    runSendsNothing();

    assertThat(rows(tables)).isEmpty();
    assertThat(rig.logged(first)).containsExactly("1|insert|succeeded");
  }

  private String failuresJoinedOn(String key, Run run) {
    return String.join(
        "\n",
        rows(
            """
            select * from _backhaul.sync_log sl left join %s sn on sl.primary_key = sn.%s
            where sl.sync_run_id = '%s' and sl.status = 'failed'"""
                .formatted(snapshot(run), key, run.id())));
  }

  private List<?> account(Run run) {
    return List.of(
        columns(snapshot(run)),
        rows("table " + snapshot(run) + " order by 1"),
        Set.copyOf(rig.exported(run)),
        rig.logged(run));
  }

  private List<String> columns(String view) {
    return rows(
        "select attname, format_type(atttypid, atttypmod) from pg_attribute where attrelid = '%s'::regclass order by attnum"
            .formatted(view));
  }

  private List<String> snapshots() {
    return rows(
        "select schemaname || '.' || viewname from pg_views where viewname like 'snapshot%' order by 1");
  }
}
