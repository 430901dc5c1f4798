package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LeaseTest {
  private static final String HOLDER =
      " from pg_stat_activity where datname = current_database() and application_name like '% lease'";

  private final Warehouse warehouse = new Warehouse();
  private final Source source = warehouse.source;

  @AfterEach
  void drop() {
    warehouse.close();
  }

  @Test
  void aLeaseIsExclusiveByNameAndSchemaAndFreeOnceClosed() throws SQLException {
    Lease first = source.tryLease("a").orElseThrow();
    Source elsewhere = warehouse.source(Map.of("state_schema", "other"));

    assertThat(source.tryLease("a")).isEmpty();
    source.tryLease("b").orElseThrow().close();
    elsewhere.tryLease("a").orElseThrow().close();
    assertThat(first.held()).isTrue();

    first.close();

    assertThat(first.held()).isFalse();
    source.tryLease("a").orElseThrow().close();
  }

  @Test
  void aLeaseOutlivesItsTimeoutWhileItsHolderIsWell() throws SQLException {
    try (Lease lease = briefLease(source)) {
      await().during(Duration.ofSeconds(3)).until(lease::held);

      assertThat(source.tryLease("a")).isEmpty();
    }
  }

  @Test
  void aSuccessorEndsTheSessionsOfADeadHolderAndNoOthers() throws SQLException {
    try (Lease dead = source.tryLease("a").orElseThrow();
        Session leftover = dead.open();
        Session bystander = source.open()) {
      Warehouse.execute(leftover, "create table t (); commit; begin; lock t");
      warehouse.database.execute("select pg_terminate_backend(pid, 5000)" + HOLDER);
      await().until(() -> !dead.held());

      try (Lease successor = source.tryLease("a").orElseThrow();
          Session session = successor.open()) {
        Warehouse.execute(session, "set lock_timeout = '10s'; drop table t");
      }

      assertThatThrownBy(() -> Warehouse.execute(leftover, "select 1"))
          .isInstanceOf(SQLException.class);
      assertThatThrownBy(dead::open).hasMessageContaining("lapsed");
      assertThat(Warehouse.texts(bystander, "select 1")).containsExactly("1");
    }
  }

  @Test
  void leftoversThatCannotBeEndedDoNotStopASuccessor() throws SQLException {
    warehouse.database.execute("create role junior login");
    Lease first = source.tryLease("a").orElseThrow();
    try (Session leftover = first.open()) {
      first.close();

      try (Lease next = warehouse.source(Map.of("user", "junior")).tryLease("a").orElseThrow()) {
        assertThat(next.held()).isTrue();
        assertThat(Warehouse.texts(leftover, "select 1")).containsExactly("1");
      }
    }
  }

  @Test
  void aHolderThatIsCutOffGivesUpBeforeAnyoneElseTakesOver() throws Exception {
    try (Relay relay = new Relay(warehouse.database.port());
        Lease stalled = briefLease(warehouse.source(Map.of("port", relay.port())))) {
      relay.fallSilent();

      try (Lease successor = await().until(() -> source.tryLease("a"), Optional::isPresent).get()) {
        assertThat(stalled.held()).isFalse();
        assertThat(successor.held()).isTrue();
      }
    }
  }

  private static Lease briefLease(Source source) throws SQLException {
    return AdvisoryLease.tryTake((PostgresSource) source, "a", Duration.ofSeconds(2)).orElseThrow();
  }

  /** Carries one connection until it falls silent, after which neither end hears anything. */
  private static final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    private final Socket server;
    private final Future<Socket> client = Warehouse.inBackground(listener::accept);
    private final List<Future<Boolean>> pumps;
    private volatile boolean silent;

    Relay(int port) throws IOException {
      server = new Socket(listener.getInetAddress(), port);
      pumps =
          List.of(
              Warehouse.inBackground(() -> pump(client.get(), server)),
              Warehouse.inBackground(() -> pump(server, client.get())));
    }

    int port() {
      return listener.getLocalPort();
    }

    void fallSilent() {
      silent = true;
    }

    private boolean pump(Socket from, Socket to) throws IOException {
      byte[] bytes = new byte[8192];
      for (int count = from.getInputStream().read(bytes);
          count >= 0 && !silent;
          count = from.getInputStream().read(bytes)) {
        to.getOutputStream().write(bytes, 0, count);
      }
      return true;
    }

    @Override
    public void close() throws IOException {
      pumps.forEach(pump -> pump.cancel(true));
      server.close();
      listener.close();
    }
  }
}
