package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Session;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SessionTest {
  private static final List<String> INTEGER = List.of("int8");
  private static final String ENDLESS = "select generate_series(1, 1000000000000)";

  private final Warehouse warehouse = new Warehouse();
  private Session session;

  @BeforeEach
  void open() throws SQLException {
    session = warehouse.source.open();
  }

  @AfterEach
  void drop() {
    session.close();
    warehouse.close();
  }

  @Test
  void loadedValuesKeepEveryCharacter() throws SQLException {
    String text = "\\N\t\r\n\\.\n😀";
    Warehouse.execute(
        session, "create table t (\"Order\" int8, b text, c bool, d timestamptz, e int2)");
    List<Object[]> rows = new ArrayList<>();
    for (long id = 0; id < 5000; id++) {
      rows.add(new Object[] {id, text, true, Instant.parse("2026-01-01T00:00:00.5Z"), null});
    }

    session.load("t", List.of("Order", "b", "c", "d", "e"), rows);

    assertThat(
            Warehouse.texts(
                session, "select concat(count(*), b, c, d, e) from t group by b, c, d, e"))
        .containsExactly("5000" + text + "t2026-01-01 00:00:00.5+00");
  }

  @Test
  void aSessionCanBeUsedAfterALoadOrReadThatFailed() throws SQLException {
    Warehouse.execute(session, "create table t (id int8)");
    List<Long> read = new ArrayList<>();

    assertThatThrownBy(
            () -> session.load("t", List.of("id"), List.<Object[]>of(new Object[] {"x"})))
        .isInstanceOf(SQLException.class);
    assertThatThrownBy(
            () ->
                session.read(
                    "select 6 / generate_series(-2, 0)", INTEGER, row -> read.add(row.integer(0))))
        .hasMessageContaining("division by zero");
    session.read("table t", INTEGER, row -> read.add(row.integer(0)));

    assertThat(read).containsExactly(-3L, -6L);
  }

  @Test
  void aConsumerThatThrowsEndsTheQuery() {
    assertThatThrownBy(
            () ->
                session.read(
                    ENDLESS,
                    INTEGER,
                    row -> {
                      throw new IllegalStateException("enough");
                    }))
        .hasMessage("enough");

    await()
        .until(
            () ->
                warehouse
                    .database
                    .rows("select 1 from pg_stat_activity where query like 'copy%'")
                    .isEmpty());
  }

  @Test
  void noRowFollowsACancel() throws SQLException {
    AtomicInteger rows = new AtomicInteger();

    assertThatThrownBy(
            () ->
                session.read(
                    ENDLESS,
                    INTEGER,
                    row -> {
                      rows.incrementAndGet();
                      session.cancel();
                    }))
        .hasMessageContaining("canceling statement");

    assertThat(rows).hasValue(1);
    assertThat(Warehouse.texts(session, "select 1")).containsExactly("1");
  }

  @Test
  void cancelStopsALongQuery() {
    Future<Column> staged =
        Warehouse.inBackground(() -> Warehouse.copy(session, "select pg_sleep(600)"));
    warehouse.awaitWaiting("PgSleep");

    session.cancel();

    assertThatThrownBy(staged::get).hasMessageContaining("canceling statement");
  }

  @Test
  void onlyATableWithToastedValuesMayHoldLargeRows() throws SQLException {
    Warehouse.execute(session, "create table t as select 'a' v; create table n (v int)");
    assertThat(session.mayHoldLargeRows("t")).isFalse();
    assertThat(session.mayHoldLargeRows("n")).isFalse();

    Warehouse.execute(session, "insert into t values (repeat('x', 3000000))");

    assertThat(session.mayHoldLargeRows("\"public\".\"t\"")).isTrue();
  }

  @Test
  void analyzeWorksOnATemporaryTableInATransaction() throws SQLException {
    Warehouse.copy(session, "select generate_series(1, 500)");

    session.analyze("copied");

    assertThat(Warehouse.texts(session, "select reltuples from pg_class where relname = 'copied'"))
        .containsExactly("500");
  }

  @Test
  void reclaimedSpaceIsKeptAndUsedAgain() throws SQLException {
    String fill = "insert into t select generate_series(1, 5000)";
    String size = "select pg_relation_size('t')";
    Warehouse.execute(session, "create table t (v int); " + fill + "; delete from t");
    List<String> before = Warehouse.texts(session, size);

    session.reclaim("t");

    assertThat(Warehouse.texts(session, size)).isEqualTo(before);
    Warehouse.execute(session, fill);
    assertThat(Warehouse.texts(session, size)).isEqualTo(before);
  }
}
