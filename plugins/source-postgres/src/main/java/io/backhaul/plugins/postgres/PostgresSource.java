package io.backhaul.plugins.postgres;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A configured warehouse.
 *
 * @param setup the statements that start each session
 */
record PostgresSource(Login login, String stateSchema, String setup) implements Source {
  private static final Duration LEASE_TIMEOUT = Duration.ofSeconds(15);

  @Override
  public Dialect dialect() {
    return new PostgresDialect();
  }

  @Override
  public Session open() throws SQLException {
    return open(Map.of());
  }

  Session open(Map<String, String> properties) throws SQLException {
    return new PostgresSession(login.connect(properties, setup), login.user());
  }

  @Override
  public Optional<Lease> tryLease(String name) throws SQLException {
    return AdvisoryLease.tryTake(this, name, LEASE_TIMEOUT);
  }

  @Override
  public SyncException explain(SQLException failure) {
    return new SyncException(new Failures(login, stateSchema).explain(failure), failure);
  }
}
