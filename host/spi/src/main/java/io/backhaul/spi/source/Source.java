package io.backhaul.spi.source;

import io.backhaul.spi.SyncException;
import java.sql.SQLException;
import java.util.Optional;

/** One warehouse login. Thread-safe, and holds nothing that needs closing. */
public interface Source {
  /** The exact name of the schema in which the host keeps its tables. */
  String stateSchema();

  Dialect dialect();

  /** Opens a session for work that needs no lease, such as a check or an export. */
  Session open() throws SQLException;

  /**
   * Takes the lease of this name, which is exclusive among all processes that use the same state
   * schema. A lease whose holder has died or stalled comes free by itself, in a minute or so.
   *
   * @return empty, at once, if someone holds it
   */
  Optional<Lease> tryLease(String name) throws SQLException;

  /** Says in one message what went wrong and what to do, with the GRANT if one is missing. */
  SyncException explain(SQLException failure);
}
