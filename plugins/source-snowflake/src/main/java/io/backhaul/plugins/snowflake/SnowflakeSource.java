package io.backhaul.plugins.snowflake;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A configured account. */
record SnowflakeSource(Login login, String stateSchema, Duration leaseTimeout, Refusals refusals)
    implements Source {

  @Override
  public Dialect dialect() {
    return new SnowflakeDialect();
  }

  @Override
  public Session open() throws SQLException {
    return new SnowflakeSession(connectWithSchema(Map.of()), failures());
  }

  @Override
  public Optional<Lease> tryLease(String name) throws SQLException {
    return SequenceLease.tryTake(this, name);
  }

  @Override
  public SyncException explain(SQLException failure) {
    return new SyncException(failures().explain(failure), failure);
  }

  Failures failures() {
    return new Failures(login, stateSchema);
  }

  /** Leases and temporary tables live in the state schema, so even a preview needs it. */
  Connection connectWithSchema(Map<String, String> labels) throws SQLException {
    Connection connection = login.connect(labels);
    boolean ready = false;
    try {
      if (connection.getCatalog() == null) {
        throw new SyncException(failures().noDatabase());
      }
      // "If not exists" would need the right to create schemas even when it does exist.
      String show = "show schemas like " + Names.literal(stateSchema) + " in database";
      if (!Statements.query(connection, show, row -> row.getString("name")).contains(stateSchema)) {
        // Each run rewrites partitions, which Fail-safe would keep, and bill, for a week.
        Statements.execute(
            connection, "create transient schema if not exists " + Names.quoted(stateSchema));
      }
      ready = true;
      return connection;
    } finally {
      if (!ready) {
        Statements.hangUp(connection);
      }
    }
  }
}
