package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Session;
import io.backhaul.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelsTest {
  private final Warehouse warehouse = new Warehouse();
  private final TestDatabase database = warehouse.database;

  @BeforeEach
  void createTable() {
    database.execute("create table people (id bigint primary key); insert into people values (1)");
  }

  @AfterEach
  void drop() {
    warehouse.close();
  }

  @Test
  void aTableGivesTheSameRowsThroughoutItsTransaction() throws SQLException {
    try (Session session = warehouse.source.open()) {
      Relation relation = session.begin(new Model.Table("people"));
      database.execute("insert into people values (2)");

      assertThat(relation.stable()).isTrue();
      assertThat(relation.columns().get(0).storedType()).isEqualTo(warehouse.dialect.integerType());
      assertThat(Warehouse.texts(session, "table " + relation.sql())).containsExactly("1");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "truncate people; insert into people values (7)",
        "create table fresh as select 7 id; drop table people; alter table fresh rename to people",
        "drop table people; create view people as select 7 id"
      })
  void aReloadUnderWayNeverLooksLikeAnEmptyTable(String reload) throws Exception {
    try (Connection loader = database.connect();
        Session session = warehouse.source.open()) {
      loader.setAutoCommit(false);
      Statements.execute(loader, reload);
      Future<Relation> begun =
          Warehouse.inBackground(() -> session.begin(new Model.Table("people")));
      warehouse.awaitWaiting("relation");
      loader.commit();

      assertThat(begun.get().stable()).isEqualTo(!reload.contains("view"));
      assertThat(Warehouse.texts(session, "table " + begun.get().sql())).containsExactly("7");
    }
  }

  @Test
  void whatRunsUsersSqlIsNotStable() throws SQLException {
    database.execute(
        """
        create view seen as table people;
        create materialized view kept as table people;
        alter table people enable row level security;
        """);

    for (String name : List.of("seen", "kept", "people")) {
      try (Session session = warehouse.source.open()) {
        assertThat(session.begin(new Model.Table(name)).stable()).isFalse();
        assertThat(Warehouse.texts(session, "show transaction_isolation"))
            .containsExactly("read committed");
      }
    }
  }

  @Test
  void onlyIndexesThatCoverEveryRowGiveUniqueKeys() throws SQLException {
    database.execute(
        """
        create table wide (a int, b int, c int, d text, e jsonb unique, unique (a, b) include (c));
        create unique index on wide (c) where c > 0;
        create unique index on wide (a, lower(d));
        create unique index on wide (d, d);
        create table child () inherits (people);
        create table split (id int primary key) partition by range (id);
        create table part partition of split default;
        """);

    assertThat(table("wide").uniqueKeys()).containsExactly(Set.of("a", "b"), Set.of("d"));
    assertThat(table("people").uniqueKeys()).isEmpty();
    assertThat(table("split").uniqueKeys()).containsExactly(Set.of("id"));
    assertThat(table("split").stable()).isTrue();
  }

  @Test
  void namesResolveAsInSqlAndThenInAnyLetterCase() throws SQLException {
    database.execute(
        """
        create table "People" (id int);
        create table "My Orders" ("order" int, "Total €" int, "a""b" int);
        create table "Twin" (id int);
        create table "TWIN" (id int);
        """);

    assertThat(table(" PEOPLE ").sql()).isEqualTo("public.people");
    assertThat(table("public.\"People\"").sql()).isEqualTo("public.\"People\"");
    assertThat(table("Public.my orders").columns())
        .extracting(Column::name)
        .containsExactly("order", "Total €", "a\"b");
    assertThatThrownBy(() -> table("twin")).hasMessageContaining("could be public.\"T");
    for (String name : List.of("nobody", "people; drop table people", "a.b.c.d", "people_pkey")) {
      assertThatThrownBy(() -> table(name)).hasMessageStartingWith("There is no table or view");
    }
  }

  @Test
  void aQueryMayHoldWhatJdbcWouldReadAsParametersOrEscapes() throws SQLException {
    String query =
        "select '{\"a\":1}'::jsonb ? 'a' and '{}'::int[] = '{}' and '{fn x}' <> $$;?$$ v; -- end";
    try (Session session = warehouse.source.open()) {
      assertThat(warehouse.arrivals(session, query).get(0).json()).isEqualTo("true");
    }
  }

  @Test
  void errorsPointIntoTheQueryAsItWasWritten() {
    assertThatThrownBy(() -> query("select '😀',\n  '😀', idd from people"))
        .hasMessageContainingAll("line 2, column 8", "\"idd\" does not exist", "\"people.id\"");
    assertThatThrownBy(() -> query("select * from")).hasMessageContaining("ends too soon");
    assertThatThrownBy(() -> query("select 1 a, 2 a")).hasMessageContaining("column named a");
  }

  @Test
  void describingReadsNoRow() throws SQLException {
    assertThat(query("select 1 / (id - 1) v from people").columns()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "with gone as (delete from people returning id) table gone",
        "delete from people returning id",
        "select purge()",
        "select nextval('counter')"
      })
  void aQueryThatWritesIsRefused(String query) throws SQLException {
    database.execute(
        """
        create sequence counter;
        create function purge() returns int language sql as 'delete from people; select 1';
        """);
    try (Session session = warehouse.source.open()) {
      assertThatThrownBy(() -> Warehouse.copy(session, query))
          .isInstanceOf(SyncException.class)
          .hasMessageStartingWith("A model may only read");
    }
    assertThat(database.rows("select id, is_called from people, counter")).containsExactly("1|f");
  }

  @Test
  void afterStagingTheRowsStayAndTheTransactionCanWrite() throws SQLException {
    try (Session session = warehouse.source.open()) {
      Warehouse.copy(session, "select 2::int8");

      assertThat(session.stage("insert into copied values (3), (4)")).isEqualTo(2);
      Warehouse.execute(session, "insert into people table copied");
      session.jdbc().commit();
    }
    assertThat(database.rows("table people")).containsExactly("1", "2", "3", "4");
  }

  private Relation table(String name) throws SQLException {
    return warehouse.describe(new Model.Table(name));
  }

  private Relation query(String sql) throws SQLException {
    return warehouse.describe(new Model.Query(sql));
  }
}
