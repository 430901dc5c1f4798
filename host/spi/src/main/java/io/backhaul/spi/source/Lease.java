package io.backhaul.spi.source;

import java.sql.SQLException;

/** The sole right to run a connection. It renews itself until closed. Thread-safe. */
public interface Lease extends AutoCloseable {
  /**
   * False as soon as someone else could have the lease, and for ever after. The host asks before
   * each request, so this must not block or contact the warehouse.
   */
  boolean held();

  /** Names the run that later sessions work for, should the warehouse label its statements. */
  default void serve(String runId) {}

  /** Opens a session. Where it can, the next holder ends it, with its locks. */
  Session open() throws SQLException;

  /** Frees the lease at once. The host closes its sessions first. */
  @Override
  void close();
}
