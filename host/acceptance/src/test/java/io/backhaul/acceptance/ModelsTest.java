package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static io.backhaul.acceptance.Rig.TABLE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.acceptance.Rig.Output;
import io.backhaul.run.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModelsTest extends Scenario {
  @Test
  void aTableAViewAndAQueryShareOneStateSoAnEditSendsOnlyWhatDiffers() {
    synced(4, MIRROR);
    sql("create view people as select * from customers where id < 4");
    rig.define(MIRROR.replace("table: customers", "table: public.people"));
    run("removed=1 succeeded=1");
    assertThat(sent("id")).containsExactly("/delete 4");

    rig.define(
        MIRROR.replace(
            "table: customers",
            "query: select plan, id, replace(email, 'user2', 'two') as email from people"));
    run("changed=1 succeeded=1");
    assertThat(sent("email")).containsExactly("/upsert two@example.com");
  }

  @Test
  void aMappingRenamesNestsAndAddsConstantsAndOnlyItsColumnsCount() {
    synced(
        1,
        TABLE
            + ENDPOINTS
            + "mapping: {traits.tier: plan, id: id, traits.from.n: {value: 1.50}, kind: {value: [a]}}");
    assertThat(bodies())
        .containsExactly(
            "{\"traits\":{\"tier\":\"free\",\"from\":{\"n\":1.50}},\"id\":1,\"kind\":[\"a\"]}");

    sql("update customers set email = 'other'");
    runSendsNothing();
  }

  @Test
  void aColumnThatAppearsLaterIsPointedOutAndNotSentUntilTheModelIsEdited() {
    synced(2, UPSERT);
    sql("alter table customers add salary int default 9; update customers set plan = 'pro'");

    assertThat(run("changed=2 succeeded=2").notes()).singleElement().asString().contains("salary");
    assertThat(api.records.get("1")).containsOnlyKeys("id", "email", "plan");

    rig.host().states().reset(ID, owed -> {});
    assertThat(run("added=2 succeeded=2").notes()).singleElement().asString().contains("salary");
    assertThat(api.records.get("1")).containsOnlyKeys("id", "email", "plan");

    rig.define(UPSERT.replace("table: customers", "query: table customers"));
    assertThat(run("changed=2 succeeded=2").notes()).isEmpty();
    assertThat(api.records.get("1")).containsKey("salary");
  }

  @Test
  void aMappingEditResendsWhatItAffects() {
    synced(3, UPSERT + "mapping: {id: id, tier: plan}");
    rig.define(UPSERT + "mapping: {tier: plan, id: id}\nmax_rejected: 1");
    runSendsNothing();

    sql("alter table customers add next text default 'free'");
    sql("update customers set next = 'pro' where id = 2");
    rig.define(UPSERT + "mapping: {id: id, tier: next}");
    run("changed=1 succeeded=1");
    assertThat(sent("tier")).containsExactly("/upsert pro");

    for (String more : List.of(", a: {value: 1}", ", a: {value: 2}", ", a: email", "")) {
      rig.define(UPSERT + "mapping: {id: id, tier: next" + more + "}");
      run("changed=3 succeeded=3");
    }
    runSendsNothing();
  }

  @Test
  void aMappedColumnThatDisappearsFailsTheRunAndANewTypeResendsTheRows() {
    synced(2, UPSERT);
    sql("alter table customers drop plan");
    assertThat(failure()).contains("'plan'", "id, email");

    sql("alter table customers add plan int default 7");
    assertThat(run("changed=2 succeeded=2").notes())
        .containsExactly("Field 'plan' was text and is now int4, so every row counts as changed.");
    assertThat(sent("plan")).containsExactly("/upsert 7", "/upsert 7");
    runSendsNothing();
  }

  @Test
  void aPendingDeleteKeepsItsValuesThroughRenamesAndNewTypes() {
    String connection = TABLE + ENDPOINTS + "mode: mirror\n";
    synced(2, connection + "mapping: {id: id, email: email, plan: plan}");
    reject(Request::deletes);
    sql("delete from customers where id = 2");
    run("removed=1 rejected=1");
    rig.define(connection + "mapping: {id: id, mail: email, plan: plan}");
    run("changed=1 resent=1 succeeded=1 rejected=1");
    sql("alter table customers alter plan type int using 7");
    rig.define(connection + "mapping: {id: id, contact.mail: email, plan: plan}");
    api.heal();

    run("changed=1 resent=1 succeeded=2");

    assertThat(bodies())
        .containsExactly(
            "{\"id\":2,\"contact\":{\"mail\":\"user2@example.com\"},\"plan\":\"free\"}",
            "{\"id\":1,\"contact\":{\"mail\":\"user1@example.com\"},\"plan\":7}");
  }

  @Test
  void aPendingDeleteKeepsItsValuesWhenAFieldIsDroppedAndMappedAgain() {
    String connection = TABLE + ENDPOINTS + "mode: mirror\n";
    synced(2, connection + "mapping: {id: id, email: email}");
    reject(Request::deletes);
    sql("delete from customers where id = 2");
    rig.define(connection + "mapping: {id: id}");
    run("changed=1 removed=1 succeeded=1 rejected=1");
    rig.define(connection + "mapping: {id: id, email: email}");
    api.heal();

    run("changed=1 resent=1 succeeded=2");

    assertThat(sent("email"))
        .containsExactly("/delete user2@example.com", "/update user1@example.com");
  }

  @Test
  void awkwardColumnNamesAndQueryTextWork() {
    sql(
        """
        create table customers as select 1 as "order", 2 as "Total €", 3 as "a""b", 'x' as status,
          5 as version, 6 as primary_key, 7 as "a.b?{0}", 8 as v1""");
    String rest = "\nprimary_key: order\n" + ENDPOINTS;
    rig.define("table: customers" + rest);
    Run run = run("added=1 succeeded=1");
    assertThat(bodies())
        .containsExactly(
            "{\"order\":1,\"Total €\":2,\"a\\\"b\":3,\"status\":\"x\",\"version\":5,\"primary_key\":6,\"a.b?{0}\":7,\"v1\":8}");
    assertThat(rows("select \"Total €\", \"a\"\"b\", \"a.b?{0}\", version from " + snapshot(run)))
        .containsExactly("2|3|7|5");

    for (String query :
        List.of(
            "select * from customers;",
            "select * from customers -- all of them?",
            "select * from customers where '{\"a\": {}}'::jsonb ? 'a' and '{0}' <> '{fn x}'; -- ok")) {
      rig.define("query: |\n  " + query + rest);
      assertThat(run("").counts().unchanged()).isOne();
    }
  }

  @Test
  void aQueryThatWritesOrHasASecondStatementIsRefused() {
    synced(2, MIRROR);
    sql(
        """
        create function wipe() returns boolean language sql
        as 'delete from customers; select true'""");
    for (String query :
        List.of(
            "select * from customers; delete from customers",
            "select * from customers) m; delete from customers; select * from (select 1",
            "delete from customers returning *",
            "with gone as (delete from customers returning *) select * from gone",
            "select * from customers where wipe()")) {
      rig.define(MIRROR.replace("table: customers", "query: " + query));
      assertThat(failure()).as(query).containsAnyOf("A model may only read", "The query");
      assertThat(rows("select count(*) from customers")).containsExactly("2");
    }
  }

  @Test
  void aThousandColumnsWorkAndOneMoreIsRefused() {
    String columns =
        IntStream.range(1, 1000)
            .mapToObj(n -> (n % 2 == 0 ? n : "'t" + n + "'::text") + " as c" + n)
            .collect(joining(", "));
    sql("create table customers as select g as id, " + columns + " from generate_series(1, 2) g");
    rig.define(MIRROR);
    run("added=2 succeeded=2");
    sql("update customers set c999 = 'new'; delete from customers where id = 2");
    Run run = run("changed=1 removed=1 succeeded=2");
    assertThat(api.records.get("1")).hasSize(1000);
    assertThat(rig.exported(run)).allMatch(row -> row.getJsonObject("row").size() == 1000);
    assertThat(rows("select c999 from " + snapshot(run) + " order by id"))
        .containsExactly("new", "t999");

    rig.define(MIRROR.replace("table: customers", "query: select *, 1 as more from customers"));
    assertThat(failure()).contains("1001 columns", "the limit is 1,000");
  }

  @Test
  void aRowTooWideForAPostgresPageFailsTheRunAndSaysWhatToDo() {
    String columns =
        IntStream.range(1, 600).mapToObj(n -> "gen_random_uuid() as c" + n).collect(joining(", "));
    rig.define("query: select 1 as id, " + columns + "\nprimary_key: id\n" + BATCHES);

    assertThat(failure()).contains("row is too big", "Map fewer columns");
  }

  @Test
  void anOversizedRowIsRejectedAloneWithoutBeingFetched() {
    sql(
        """
        create table customers as select id, repeat('x', size) as note
        from (values (1, 100 << 20), (2, 1), (3, 2 << 20)) v(id, size)""");
    rig.define(UPSERT);
    Path export = rig.folder.resolve("rows.json");

    // The value would not fit in this heap.
    Output output =
        rig.launch(Map.of("JAVA_OPTS", "-Xmx80m"), "run", ID, "--export", export.toString())
            .finish();

    assertThat(output.code()).as(output.err()).isEqualTo(3);
    assertThat(api.records).containsOnlyKeys("2", "3");
    assertThat(export).content().contains("larger than the limit of 16 MB");
  }

  @Test
  void theRowLimitCountsJsonBytes() {
    sql(
        """
        create table customers as
        select 1 as id, repeat('x', (16 << 20) - 18) as note union all
        select 2, repeat('"', 8 << 20)""");
    rig.define(TABLE + "target: {upsert: {body: {id: '{{ row.id }}', note: '{{ row.note }}'}}}");

    run("added=2 succeeded=1 rejected=1");

    assertThat(bodies()).extracting(String::length).containsExactly(16 << 20);
    assertThat(rows("select primary_key, error_reason from _backhaul.rej_customers"))
        .singleElement()
        .asString()
        .startsWith("2|Column 'note'")
        .contains("limit");
  }
}
