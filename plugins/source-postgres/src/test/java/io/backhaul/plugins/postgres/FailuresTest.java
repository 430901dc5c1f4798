package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest {
  private final Warehouse warehouse = new Warehouse();
  private final TestDatabase database = warehouse.database;

  @AfterEach
  void drop() {
    warehouse.close();
  }

  static String explained(Source source, ThrowingCallable work) {
    Exception failure = catchThrowableOfType(Exception.class, work);
    return (failure instanceof SQLException sql ? source.explain(sql) : (SyncException) failure)
        .getMessage();
  }

  @Test
  void followingEachGrantIsEnoughForANewUser() {
    database.execute(
        """
        create role "New User" login;
        revoke all on database %s from public;
        create schema sales;
        create table sales."Orders" (id int);
        create table sales.items (id int);
        create function sales.one() returns int language sql as 'select 1';
        revoke all on function sales.one from public;
        """
            .formatted(database.name()));
    Source source = warehouse.source(Map.of("user", "New User"));
    Callable<Long> sync =
        () -> {
          try (Session session = source.open()) {
            session.begin(new Model.Table("sales.\"Orders\""));
            Warehouse.copy(session, "select sales.one() from sales.items");
            return Warehouse.execute(session, "create schema _backhaul");
          }
        };

    for (String privilege :
        List.of(
            "CONNECT ON DATABASE " + database.name(),
            "USAGE ON SCHEMA sales",
            "SELECT ON sales.\"Orders\"",
            "SELECT ON sales.items",
            "EXECUTE ON FUNCTION sales.one()",
            "TEMPORARY ON DATABASE " + database.name(),
            "CREATE ON DATABASE " + database.name())) {
      String grant = "GRANT " + privilege + " TO \"New User\";";
      assertThat(explained(source, sync::call)).endsWith(grant);
      database.execute(grant);
    }
    assertThat(Warehouse.inBackground(sync)).succeedsWithin(Duration.ofMinutes(1));
  }

  @Test
  void aStateSchemaOfSomeoneElseNeedsItsOwnGrants() {
    database.execute(
        "create role guest login; create schema _backhaul; create table _backhaul.t ()");
    Source source = warehouse.source(Map.of("user", "guest"));

    assertThat(failureOf(source, "create table _backhaul.u ()"))
        .endsWith("GRANT USAGE, CREATE ON SCHEMA _backhaul TO guest;");
    database.execute("grant usage on schema _backhaul to guest");
    assertThat(failureOf(source, "delete from _backhaul.t"))
        .endsWith("GRANT ALL ON ALL TABLES IN SCHEMA _backhaul TO guest;");
  }

  @Test
  void grantsOnSomeColumnsGiveThoseColumns() throws SQLException {
    database.execute(
        """
        create role partial login;
        create schema hidden;
        create type hidden.mood as enum ('ok');
        create table t (mood hidden.mood, salary int);
        grant select (mood) on t to partial;
        """);
    try (Session session = warehouse.source(Map.of("user", "partial")).open()) {
      Relation relation = session.begin(new Model.Table("t"));

      assertThat(relation.stable()).isFalse();
      assertThat(relation.columns()).extracting(Column::declaredType).containsExactly("text");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          table nobody | relation "nobody" does not exist. Check the model
          select relnam from pg_class | Perhaps you meant to reference the column "pg_class.relname"
          select lower(1) | You might need to add explicit type casts
          set statement_timeout = 1; select pg_sleep(60) | ALTER ROLE postgres SET statement_timeout
          select pg_cancel_backend(pg_backend_pid()), pg_sleep(60) | due to user request
          select pg_terminate_backend(pg_backend_pid()), pg_sleep(60) | was lost
          begin read only; create table t () | connect to the primary
          """)
  void aFailedStatementIsExplainedOnOneLine(String sql, String message) {
    assertThat(failureOf(warehouse.source, sql)).contains(message).hasLineCount(1);
  }

  @Test
  void aMissingDatabaseOrRoleIsNamed() {
    assertThat(failureOf(warehouse.source(Map.of("database", "no such?")), ""))
        .contains("has no database no such?");
    assertThat(failureOf(warehouse.source(Map.of("user", "nobody")), ""))
        .contains("role \"nobody\" does not exist");
  }

  @Test
  void aServerThatCannotBeReachedIsNamed() throws IOException {
    try (Socket deaf = new Socket();
        ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Map<String, ?> slow = Map.of("port", mute.getLocalPort(), "connect_timeout", "1s");

      assertThat(failureOf(warehouse.source(Map.of("port", deaf.getLocalPort())), ""))
          .contains("127.0.0.1:" + deaf.getLocalPort() + " refused the connection");
      assertThat(failureOf(warehouse.source(slow), "")).contains("did not answer in time");
    }
    assertThat(warehouse.source.explain(new SQLException("", "08001", new UnknownHostException())))
        .hasMessageContaining("is unknown. Check the source's host");
  }

  @Test
  void requiredTlsIsNeverDropped() {
    assertThat(failureOf(warehouse.source(Map.of("ssl_mode", "require")), ""))
        .contains("TLS with", "does not support SSL");
  }

  static String failureOf(Source source, String sql) {
    return explained(
        source,
        () -> {
          try (Session session = source.open()) {
            Warehouse.execute(session, sql);
          }
        });
  }
}
