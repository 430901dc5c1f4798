package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.run.Run;
import io.backhaul.sync.Scope;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorTest extends Scenario {
  private static final String CURSOR = UPSERT + "cursor: {column: at}\n";

  @ParameterizedTest
  @ValueSource(strings = {"timestamptz", "timestamp"})
  void readsTiesTheLookBackWindowAndNullsAndIsNotStalledByTheFuture(String type) {
    sql(
        """
        alter database %s set timezone = 'Asia/Kolkata';
        create table customers (id int, plan text, at %s);
        insert into customers values (1, 'old', '2020-01-01 00:00Z'), (2, 'newest', '2020-06-01 12:00Z'),
          (3, 'none', null), (4, 'future', '2999-01-01'), (5, 'never', 'infinity')"""
            .formatted(rig.db.name(), type));
    rig.define(CURSOR);
    run("added=5 succeeded=5");
    assertThat(run("").counts().queried()).isEqualTo(4);

    sql(
        """
        insert into customers values (6, 'tie', '2020-06-01 12:00Z'), (7, 'late', '2020-06-01 11:50Z'),
          (8, 'too late', '2020-06-01 11:49:59Z'), (9, 'next', '2020-07-01 00:00Z');
        update customers set plan = 'edited' where id in (1, 3)""");
    run("added=3 changed=1 succeeded=4");
    assertThat(api.upsertedIds()).containsExactlyInAnyOrder("3", "6", "7", "9");

    rig.clock.advance(Duration.ofHours(23));
    assertThat(run("").counts().queried()).isEqualTo(4);
    rig.clock.advance(Duration.ofHours(1));
    assertThat(run("added=1 changed=1 succeeded=2").counts().queried()).isEqualTo(9);
    assertThat(api.upsertedIds()).containsExactlyInAnyOrder("1", "8");
    assertThat(run("").counts().queried()).isEqualTo(4);
  }

  @Test
  void aDateCursorReadsItsWholeDayAndAnEditOrAFullRunReadsEverything() {
    sql(
        """
        create table customers (id int, plan text, at date);
        insert into customers values (1, 'free', '2020-01-01'), (2, 'free', '2020-06-01')""");
    String query = CURSOR.replace("table: customers", "query: select * from customers");
    rig.define(query + "mapping: {id: id, plan: plan}");
    run("added=2 succeeded=2");
    sql("update customers set plan = 'pro'");
    Run partial = run("changed=1 succeeded=1");
    assertThat(rows("select id, plan from " + snapshot(partial) + " order by 1"))
        .containsExactly("1|free", "2|pro");

    rig.define(query + "mapping: {id: id, plan: plan}\nmax_rejected: 1");
    run("changed=1 succeeded=1");
    assertThat(api.upsertedIds()).containsExactly("1");
    run(Scope.FULL, "resent=2 succeeded=2");
  }

  @Test
  void aRowThatFailedIsResentAfterTheCheckpointHasPassedIt() {
    sql(
        """
        create table customers (id int, at timestamptz);
        insert into customers values (1, '2020-01-01'), (2, '2020-06-01')""");
    rig.define(CURSOR);
    rejectId("1");
    run("added=2 succeeded=1 rejected=1");
    api.heal();

    assertThat(run("resent=1 succeeded=1").counts().queried()).isOne();
    assertThat(api.records).containsOnlyKeys("1", "2");
  }

  @Test
  void aKeyThatIsRepeatedAcrossTheCheckpointStaysInvalid() {
    sql(
        """
        create table customers (id int, at timestamptz);
        insert into customers values (1, '2020-01-01'), (1, '2020-06-01'), (2, '2020-06-01')""");
    rig.define(CURSOR);
    run("added=1 invalid=2 succeeded=1");

    run("invalid=2");

    sql("delete from customers where id = 1 and at > '2020-02-01'");
    run("added=1 succeeded=1");
    assertThat(api.records).containsOnlyKeys("1", "2");
    assertThat(run("").counts().queried()).isOne();
  }

  @Test
  void aCursorMustBeADateOrATimestamp() {
    rig.withCustomers(1).define(UPSERT + "cursor: {column: id}");

    assertThat(failure()).contains("cursor 'id'", "bigint", "date or a timestamp");
  }
}
