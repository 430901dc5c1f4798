package io.backhaul.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Kind;
import io.backhaul.explain.RowDetail;
import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.setup.Preview;
import io.backhaul.spi.Json;
import io.backhaul.spi.source.Model;
import io.backhaul.sync.RowStatus;
import io.backhaul.sync.Scope;
import io.backhaul.warehouse.RunLog;
import io.backhaul.warehouse.Warehouse;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/** The engine inside Snowflake. These tests also run against a real account. */
class SyncTest extends OnSnowflake {
  @Override
  String url() {
    return Account.REAL.orElseGet(super::url);
  }

  @Test
  void aMirrorSendsOnlyWhatChangedAndTheViewsShowItUnquoted() {
    customers(4);
    define(MIRROR);
    assertThat(rig.host().trials().plan(ID, Scope.NORMAL).counts().added()).isEqualTo(4);
    Run first = run("added=4 succeeded=4");
    account.rows(
        "update $M.customers set plan = 'pro' where id = 1",
        "delete from $M.customers where id = 2",
        "insert into $M.customers values (5, 'e', 'bad')");
    assertThat(rig.host().trials().plan(ID, Scope.NORMAL).requests()).hasSize(3);
    reject("PLAN", "bad");

    Run second = run("added=1 changed=1 removed=1 succeeded=2 rejected=1");

    assertThat(held("ID", "PLAN")).containsExactly("1|pro", "3|free", "4|free");
    assertThat(
            account.rows(
                "select primary_key, operation, status from $S.sync_log where sync_run_id = '%s' order by 1"
                    .formatted(second.id())))
        .containsExactly("1|update|succeeded", "2|delete|succeeded", "5|insert|failed");
    assertThat(account.rows("select primary_key, error_code, error_reason from $S.rej_customers"))
        .singleElement()
        .asString()
        .startsWith("5|422|")
        .contains("Can't \\ won't");
    String columns = "select id, plan, backhaul_operation from %s where id < 3 order by 1";
    assertThat(account.rows(columns.formatted(snapshot(first))))
        .containsExactly("1|free|insert", "2|free|insert");
    assertThat(account.rows(columns.formatted(snapshot(second))))
        .containsExactly("1|pro|update", "2|free|delete");
    assertThat(rig.exported(second))
        .extracting(row -> FakeApi.text(row.getJsonObject("row").get("ID")))
        .containsExactly("2", "5", "1");

    api.heal();
    run("resent=1 succeeded=1");
    run("");
  }

  @Test
  void theOtherModesSendWhatTheyDoOnPostgres() {
    customers(3);
    define(UPSERT + "mode: insert\n");
    assertThat(rig.run(Scope.BASELINE).counts().skipped()).isEqualTo(3);
    account.rows(
        "update $M.customers set plan = 'pro' where id = 1",
        "delete from $M.customers where id = 2");
    run("changed=1 skipped=1");

    define(UPSERT);
    run("resent=1 succeeded=1");
    define(UPSERT + "mode: all\n");
    run("resent=2 succeeded=2");
    assertThat(api.requests()).noneMatch(FakeApi.Request::deletes);
  }

  @Test
  void deletesOfAnEmptiedModelWaitForApproval() {
    customers(3);
    define(MIRROR);
    run("added=3 succeeded=3");
    account.rows("delete from $M.customers");

    Run held = rig.run();

    assertThat(held.held()).isEqualTo(3);
    assertThat(rig.approve(held).counts().succeeded()).isEqualTo(3);
    assertThat(api.records).isEmpty();
  }

  @Test
  void nullAndRepeatedKeysAreInvalidThoughTheTableDeclaresAPrimaryKey() {
    customers(3);
    define(MIRROR.replace("table: $M.customers", "query: select * from $M.customers; -- all"));
    run("added=3 succeeded=3");
    account.rows("insert into $M.customers values (2, 'twin', 'pro')");
    define(
        MIRROR.replace(
            "table: $M.customers",
            "query: select * from $M.customers union all select null, 'nobody', 'pro'"));

    run("invalid=3");

    assertThat(held("ID")).containsExactly("1", "2", "3");
    assertThat(account.rows("select error_reason from $S.rej_customers order by 1"))
        .containsExactly(
            "2 rows have this primary key, so none is sent.",
            "2 rows have this primary key, so none is sent.",
            "The primary key is NULL.");
  }

  @Test
  void lowerCaseDefinitionsFindUpperCaseAndQuotedColumnsUnlessAmbiguous() {
    account.rows(
        "create table $M.\"Top people\" (id number, \"firstName\" varchar, \"Code\" varchar, code varchar)",
        "insert into $M.\"Top people\" values (1, 'Zoë', 'mixed', 'upper')");
    String model = "table: '$M.\"Top people\"'\nprimary_key: id\n" + Rig.batchesOf(10);
    define(model + "mapping: {id: id, name: firstname, a: Code, b: CODE}\n");

    Run run = run("added=1 succeeded=1");

    assertThat(api.requests().get(0).body())
        .isEqualTo("[{\"id\":1,\"name\":\"Zoë\",\"a\":\"mixed\",\"b\":\"upper\"}]");
    assertThat(account.rows("select id, \"firstName\", \"Code\", code from " + snapshot(run)))
        .containsExactly("1|Zoë|mixed|upper");
    define(model + "mapping: {id: id, a: code}\n");
    assertThat(rig.run().error().orElseThrow())
        .contains("'code'", "Code, CODE", "Spell it exactly");
  }

  @Test
  void aTargetThatNamesUnmappedColumnsInLowerCaseGetsThemSo() {
    customers(2);
    api.knowsRecordsBy("email");
    define(
        """
        table: $M.customers
        primary_key: id
        mode: mirror
        target: {match_on: email, upsert: {method: POST, path: "/users/{{ row.id }}"}, delete: {method: POST, path: /delete}}
        """);
    run("added=2 succeeded=2");
    account.rows("update $M.customers set email = 'new' where id = 1");

    run("changed=1 removed=1 succeeded=2");

    assertThat(api.requests())
        .extracting(FakeApi.Request::path)
        .containsExactly("/users/1", "/delete");
    assertThat(held("id", "email")).containsExactly("1|new", "2|user2@example.com");
  }

  @Test
  void neitherTheJvmsZoneNorTheOrderOfKeysChangesARow() {
    account.rows(
        "create table $M.customers (id number, day date, seen timestamp_ntz, paid timestamp_tz, traits variant, score float)",
        """
        insert into $M.customers select 9007199254740992 + n, '2026-01-01', '2026-03-08 02:30:00.123456789',
          '2026-01-01 01:00:00+01:00', parse_json('{"a":1,"b":{"c":2,"d":3},"e":4,"f":5}'), cast(score as float)
        from (select 0 as n, '2' as score union all select 1, '3' union all select 2, 'NaN') three""");
    define(UPSERT + "retry_failed: false\n");
    TimeZone zone = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
      run("added=3 succeeded=2 rejected=1");
      account.rows(
          "update $M.customers set traits = parse_json('{\"f\":5,\"e\":4,\"b\":{\"d\":3,\"c\":2},\"a\":1}')");
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
      run("");
    } finally {
      TimeZone.setDefault(zone);
    }

    String times = "|2026-01-01|2026-03-08T02:30:00.123456789|2026-01-01T00:00:00Z|";
    assertThat(held("ID", "DAY", "SEEN", "PAID", "SCORE"))
        .containsExactly("9007199254740992" + times + "2", "9007199254740993" + times + "3");
    assertThat(account.rows("select error_reason from $S.rej_customers"))
        .containsExactly("Column 'SCORE' is NaN, which JSON cannot carry.");
  }

  @Test
  void aCursorReadsOnlyRowsFromItsCheckpoint() {
    account.rows(
        "create table $M.customers (id number, updated timestamp_ntz)",
        "insert into $M.customers values (1, '2020-01-01'), (2, '2020-06-01'), (3, '2020-05-01'), (3, '2020-05-01')");
    define(UPSERT + "cursor: {column: updated}\n");
    run("added=2 invalid=2 succeeded=2");
    account.rows(
        "delete from $M.customers where id = 3",
        "insert into $M.customers values (4, '2020-07-01')");

    assertThat(run("added=1 succeeded=1").counts().queried()).isEqualTo(2);
  }

  @Test
  void aRowIsExplainedWithItsHistoryAndItsLiveSourceRow() {
    String key = "o'\\n\"{0}?";
    account.rows(
        "create table $M.customers (id varchar, plan varchar)",
        "insert into $M.customers values ('o''\\\\n\"{0}?', 'bad')");
    define(UPSERT);
    reject("PLAN", "bad");
    run("added=1 rejected=1");
    Run run = run("resent=1 rejected=1");
    account.rows("update $M.customers set plan = 'fixed'");

    RowDetail row = rig.host().explanations().row(run, Optional.of(key), Optional.empty(), true);

    assertThat(row.summary().primaryKey()).contains(key);
    assertThat(row.toString()).contains("\"PLAN\":\"bad\"", "\"PLAN\":\"fixed\"");
    assertThat(rig.host().explanations().history(ID, key, Optional.empty(), 10)).hasSize(2);
    for (var status : RowStatus.values()) {
      var filter = new RunLog.Filter(Optional.of(status), Optional.empty(), Optional.empty(), 0);
      assertThat(rig.host().explanations().rows(run, filter, 10))
          .hasSize(status == row.summary().result().status() ? 1 : 0);
    }
  }

  @Test
  void previewsAndChecksReadRowsAndLeaveNoTable() {
    customers(30);
    define(UPSERT);

    try (Warehouse session = Warehouse.open(account.source)) {
      assertThat(Preview.of(session, new Model.Table(account.models + ".customers")).rows())
          .hasSize(20);
      assertThat(Preview.of(session, new Model.Query("select 1 as one")).rows())
          .hasToString("[{\"ONE\":1}]");
      assertThatThrownBy(() -> Preview.of(session, new Model.Query("select 1 as one,\n nothing")))
          .hasMessageContainingAll("line 2", "NOTHING");
    }
    assertThat(rig.host().trials().payload(rig.host().definitions().pipeline(ID))).hasSize(1);
    assertThat(rig.host().trials().check(Optional.of(ID), finding -> {})).isTrue();
    assertThat(objects("")).isEmpty();
  }

  @Test
  void aCrmRecordFollowsItsRowsMatchValueAndLeavesWithIt() {
    try (FakeHubSpot hubSpot = new FakeHubSpot()) {
      customers(2);
      rig.host()
          .definitions()
          .put(
              Kind.DESTINATION,
              "crm",
              Json.object()
                  .add("type", "hubspot")
                  .add("base_url", hubSpot.url())
                  .add("auth", Json.object().add("key", FakeHubSpot.KEY))
                  .build());
      define(
          "crm",
          """
          table: $M.customers
          primary_key: id
          mode: mirror
          target: {object: contacts, match_on: email}
          mapping: {email: email, firstname: plan}
          """);
      run("added=2 succeeded=2");
      account.rows("update $M.customers set email = 'New@example.com' where id = 1");
      run("changed=1 succeeded=1");
      assertThat(hubSpot.records("contacts"))
          .extracting(it -> it.get("email"))
          .containsExactlyInAnyOrder("new@example.com", "user2@example.com");
      account.rows("delete from $M.customers where id = 1");

      run("removed=1 succeeded=1");

      assertThat(hubSpot.records("contacts"))
          .extracting(it -> it.get("email"))
          .containsExactly("user2@example.com");
    }
  }

  @Test
  void aCanceledRunLeavesItsRowsToTheNext() throws InterruptedException {
    customers(3);
    define(UPSERT);
    Run run = rig.host().runner().reserve(Trigger.of(ID, "cli", Scope.NORMAL));
    api.behave(
        request -> {
          rig.host().runner().cancel(run.id());
          return Answer.of(503, "Busy");
        });

    assertThat(rig.driveInBackground(run).join().status()).isEqualTo(Status.CANCELED);

    api.heal();
    run("resent=3 succeeded=3");
  }

  @Test
  void retentionAndDeletionDropWhatIsNoLongerKept() {
    customers(2);
    define(UPSERT + "snapshots: {keep: 1}\n");
    run("added=2 succeeded=2");
    account.rows("update $M.customers set plan = 'pro'");
    run("changed=2 succeeded=2");
    rig.clock.advance(Duration.ofDays(31));

    Run last = run("");

    assertThat(objects("SNAPSHOT"))
        .containsExactly("SNAPSHOT_CUSTOMERS_" + last.id().toUpperCase(Locale.ROOT));
    assertThat(account.rows("select count(*) from $S.sync_operation")).containsExactly("0");
    assertThat(account.rows("select count(*) from $S." + objects("HISTORY").get(0)))
        .containsExactly("0");
    assertThat(rig.host().states().delete(ID)).isEmpty();
    assertThat(objects("")).noneMatch(name -> name.contains("CUSTOMERS"));
  }
}
