package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;

/**
 * An advisory lock on a connection of its own. The server ends that connection when it has been
 * silent for the timeout, and the holder gives up a third of the timeout sooner.
 */
final class AdvisoryLease implements Lease {
  private static final int BEATS_PER_TIMEOUT = 30;
  private static final long UNLOCK_WAIT_MILLIS = 1000;

  private final PostgresSource source;
  private final Connection connection;
  private final String sessionName;
  private final Duration timeout;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile long validUntil;
  private volatile boolean lost;

  private AdvisoryLease(
      PostgresSource source, Connection connection, String sessionName, Duration timeout) {
    this.source = source;
    this.connection = connection;
    this.sessionName = sessionName;
    this.timeout = timeout;
  }

  static Optional<Lease> tryTake(PostgresSource source, String name, Duration timeout)
      throws SQLException {
    UUID digest = UUID.nameUUIDFromBytes((source.stateSchema() + "." + name).getBytes(UTF_8));
    long key = digest.getMostSignificantBits();
    String sessionName = "backhaul " + Long.toHexString(key);
    Connection connection =
        source
            .login()
            .connect(
                Map.of("ApplicationName", sessionName + " lease"),
                "set idle_session_timeout = " + timeout.toMillis());
    AdvisoryLease lease = new AdvisoryLease(source, connection, sessionName, timeout);
    boolean taken = false;
    try {
      taken = lease.take(key);
    } finally {
      if (!taken) {
        Statements.hangUp(connection);
      }
    }
    return taken ? Optional.of(lease) : Optional.empty();
  }

  private boolean take(long key) throws SQLException {
    connection.setNetworkTimeout(Runnable::run, (int) validity().toMillis());
    validUntil = System.nanoTime() + validity().toNanos();
    if (!Statements.holds(connection, "select pg_try_advisory_lock(?)", key)) {
      return false;
    }
    endLeftovers();
    Thread heartbeat = new Thread(this::renewUntilClosed, sessionName + " lease");
    heartbeat.setDaemon(true);
    heartbeat.start();
    return true;
  }

  private void endLeftovers() throws SQLException {
    String leftovers =
        """
        select pid from pg_stat_activity
        where datname = current_database() and application_name = ? and leader_pid is null
        """;
    for (int process : Statements.query(connection, leftovers, row -> row.getInt(1), sessionName)) {
      try {
        Statements.holds(connection, "select pg_terminate_backend(?)", process);
      } catch (SQLException failure) {
        // Another role's session may be out of reach. The host's fence still stops its writes.
        if (!Failures.NOT_PERMITTED.equals(failure.getSQLState())) {
          throw failure;
        }
      }
    }
  }

  private void renewUntilClosed() {
    try {
      while (!closing.await(timeout.toNanos() / BEATS_PER_TIMEOUT, NANOSECONDS) && held()) {
        long started = System.nanoTime();
        Statements.execute(connection, "select");
        if (held()) {
          validUntil = started + validity().toNanos();
        }
      }
      // Hanging up frees the lock too, but only some time after close() has returned.
      Statements.execute(connection, "select pg_advisory_unlock_all()");
    } catch (SQLException | InterruptedException failure) {
      lost = true;
    } finally {
      Statements.hangUp(connection);
      ended.countDown();
    }
  }

  private Duration validity() {
    return timeout.multipliedBy(2).dividedBy(3);
  }

  @Override
  public boolean held() {
    if (System.nanoTime() - validUntil >= 0) {
      lost = true;
    }
    return !lost;
  }

  @Override
  public Session open() throws SQLException {
    if (!held()) {
      throw new SQLException("the run's lease has lapsed", "08003");
    }
    return source.open(Map.of("ApplicationName", sessionName));
  }

  @Override
  public void close() {
    lost = true;
    closing.countDown();
    // A canceled run closes its lease on an interrupted thread, and must still wait for the unlock.
    boolean interrupted = Thread.interrupted();
    try {
      if (!ended.await(UNLOCK_WAIT_MILLIS, MILLISECONDS)) {
        Statements.hangUp(connection);
      }
    } catch (InterruptedException again) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
