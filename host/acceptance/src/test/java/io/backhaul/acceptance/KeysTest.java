package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static io.backhaul.run.Status.COMPLETED_WITH_ERRORS;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.sync.Scope;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KeysTest extends Scenario {
  @Test
  void nullAndRepeatedKeysAreInvalidAndSaySo() {
    sql(
        """
        create table customers ("ID" int, plan text);
        insert into customers values (1, 'a'), (2, 'b'), (null, 'c'), (3, 'd'), (2, 'e')""");
    rig.define(TABLE + batchesOf(2));

    Run run = run("added=2 invalid=3 succeeded=2");

    assertThat(run.status()).isEqualTo(COMPLETED_WITH_ERRORS);
    assertThat(sent("ID")).containsExactlyInAnyOrder("/upsert 1", "/upsert 3");
    assertThat(exported(run, "status", "error_reason", "row"))
        .hasSize(5)
        .contains(
            "invalid|2 rows have this primary key, so none is sent.|{\"ID\":2,\"plan\":\"b\"}",
            "invalid|2 rows have this primary key, so none is sent.|{\"ID\":2,\"plan\":\"e\"}",
            "invalid|The primary key is NULL.|{\"ID\":null,\"plan\":\"c\"}");
    assertThat(rows("select primary_key, error_origin from _backhaul.rej_customers order by 1"))
        .containsExactly("2|pre_delivery", "2|pre_delivery", "null|pre_delivery");
    assertThat(rows("select \"ID\" from " + snapshot(run) + " order by 1"))
        .containsExactly("1", "3");
  }

  @Test
  void aRepeatedKeyIsNotDeletedUntilItLeavesAndIsResentOnceValid() {
    synced(4, TABLE + ENDPOINTS + "mode: mirror");
    sql("insert into customers values (2, 'twin', 'pro'), (3, 'twin', 'pro')");
    run("invalid=4");
    run("invalid=4");
    assertThat(api.records).containsOnlyKeys("1", "2", "3", "4");

    sql("delete from customers where id = 3 or email = 'twin'");
    run("added=1 removed=1 succeeded=2");

    assertThat(sent("email"))
        .containsExactly("/delete user3@example.com", "/update user2@example.com");
    runSendsNothing();
  }

  @Test
  void everyKindOfKeyHasOneTextAndFindsItsRowAgain() {
    String uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
    sql(
        """
        create table kinds (t text, u uuid, at timestamptz, n numeric, plan text);
        insert into kinds values ('a"b', '%s', '2026-01-01 05:30:00.5+05:30', 1.50, 'free'),
          ('A"B', gen_random_uuid(), '2026-01-01 00:00:00.500001Z', 1.5, 'free')"""
            .formatted(uuid));
    Map.of(
            "t", "a\"b",
            "u", uuid,
            "at", "2026-01-01T00:00:00.5Z",
            "n", "1.50",
            "[n, t, at]", "[\"1.50\",\"a\\\"b\",\"2026-01-01T00:00:00.5Z\"]")
        .forEach(
            (key, text) -> {
              sql("drop table if exists customers; create table customers as table kinds");
              rig.define(
                  """
                  table: customers
                  primary_key: %s
                  mode: mirror
                  target:
                    upsert: {path: /upsert, body: {id: "{{ key }}"}}
                    delete: {method: POST, path: /delete, body: {id: "{{ key }}"}}"""
                      .formatted(key));
              rig.host().states().reset(ID, owed -> {});
              run("added=2 succeeded=2");
              sql("update customers set plan = 'pro' where t = 'a\"b'");
              Run changed = run("changed=1 succeeded=1");
              assertThat(api.upsertedIds()).containsExactly(text);
              assertThat(rig.logged(changed)).containsExactly(text + "|update|succeeded");
              assertThat(
                      rows("select backhaul_key from " + snapshot(changed) + " where plan = 'pro'"))
                  .containsExactly(text);
              sql("delete from customers where plan = 'pro'");
              run("removed=1 succeeded=1");
              assertThat(api.deletedIds()).containsExactly(text);
            });
  }

  @Test
  void aKeyWithANullPartOrTooManyBytesIsInvalid() {
    sql(
        """
        create table customers (a int, b text);
        insert into customers values (1, 'x'), (1, null), (1, ''),
          (1, (select string_agg(md5(g::text), '') from generate_series(1, 500) g))""");
    rig.define("table: customers\nprimary_key: [a, b]\n" + BATCHES);

    assertThat(exported(run("added=2 invalid=2 succeeded=2"), "error_reason"))
        .contains("The primary key is NULL.", "The primary key is longer than 2,000 bytes.");
    run("invalid=2");
  }

  @Test
  void aKeyStaysOneValueInAPathOrHeaderOrItsRowIsRejected() {
    sql(
        """
        create table customers as
        select unnest(array['a/b', 'a?b=c', 'a#b', '..', 'a b', E'a\\r\\nX-Extra: 1']) as id""");
    rig.define(TABLE + "target: {upsert: {method: PUT, path: '/people/{{ key }}'}}");
    run("added=6 succeeded=5 rejected=1");
    assertThat(api.requests())
        .extracting(Request::path)
        .containsExactlyInAnyOrder(
            "/people/a%2Fb",
            "/people/a%3Fb%3Dc", "/people/a%23b", "/people/a%20b", "/people/a%0D%0AX-Extra%3A%201");

    rig.define(TABLE + "target: {upsert: {path: /people, headers: {X-Key: '{{ key }}'}}}");
    run(Scope.FULL, "resent=6 succeeded=5 rejected=1");
    assertThat(api.requests())
        .extracting(request -> request.headers().getFirst("X-Key"))
        .containsExactlyInAnyOrder("a/b", "a?b=c", "a#b", "..", "a b");
  }

  @Test
  void stateForAnotherKeyOrDestinationFailsTheRunUntilAResetWhichDeletesNothing() {
    synced(3, MIRROR);
    sql("delete from customers where id = 3");

    rig.define(MIRROR.replace("primary_key: id", "primary_key: email"));
    assertThat(failure()).contains("primary_key was 'id int8' and is now 'email text'");
    rig.define(MIRROR.replace("{batch_size", "{match_on: email, batch_size"));
    assertThat(failure()).contains("match_on was 'not set' and is now 'email'");
    rig.define("auth: {type: basic, username: staging, password: hunter22}", MIRROR);
    assertThat(failure()).contains("account was 'not set'");
    rig.define("base_url: " + api.url() + "/v2", MIRROR);
    assertThat(failure()).contains("base_url was", "/v2", "backhaul reset customers");

    assertThat(rig.cli("reset", ID).code()).isZero();
    run("added=2 succeeded=2");
    assertThat(sent("id")).containsExactly("/v2/upsert 1", "/v2/upsert 2");
  }
}
