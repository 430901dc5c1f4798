package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_STATE;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Source;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * The sole right to change a connection's state. The lease keeps others out while its holder is
 * alive. The token, which each transaction checks, keeps out a holder that was replaced.
 */
public final class Fence implements AutoCloseable {
  private final Source source;
  private final Lease lease;
  private final String connection;
  private final String token = UUID.randomUUID().toString();
  private volatile boolean raised;

  private Fence(Source source, Lease lease, String connection) {
    this.source = source;
    this.lease = lease;
    this.connection = connection;
  }

  /** Empty while someone else runs the connection. */
  public static Optional<Fence> tryTake(Source source, String connection) {
    return Warehouse.explained(source, () -> source.tryLease(connection))
        .map(lease -> new Fence(source, lease, connection));
  }

  public Warehouse open() {
    return Warehouse.open(source, lease);
  }

  /** Whether this holder has shut out the earlier ones yet. */
  public boolean raised() {
    return raised;
  }

  /** Cheap enough to call before each request. */
  public void check() {
    if (!lease.held()) {
      throw lost();
    }
  }

  @Override
  public void close() {
    lease.close();
  }

  String connection() {
    return connection;
  }

  /** Shuts out every earlier holder. */
  void raise(Warehouse warehouse) {
    warehouse.transaction(
        () -> {
          int rows =
              warehouse
                  .sql()
                  .update(SYNC_STATE)
                  .set(SYNC_STATE.FENCE, token)
                  .where(SYNC_STATE.CONNECTION_ID.eq(connection))
                  .execute();
          if (rows == 0) {
            warehouse
                .sql()
                .insertInto(SYNC_STATE, SYNC_STATE.CONNECTION_ID, SYNC_STATE.FENCE)
                .values(connection, token)
                .execute();
          }
          check();
          return rows;
        });
    raised = true;
  }

  /** Commits the work only if nobody has taken over. */
  <T> T transaction(Warehouse warehouse, Supplier<T> work) {
    return warehouse.transaction(
        () -> {
          int ours =
              warehouse
                  .sql()
                  .update(SYNC_STATE)
                  .set(SYNC_STATE.FENCE, token)
                  .where(SYNC_STATE.CONNECTION_ID.eq(connection), SYNC_STATE.FENCE.eq(token))
                  .execute();
          if (ours == 0) {
            throw lost();
          }
          return work.get();
        });
  }

  private SyncException lost() {
    return new SyncException(
        "This run lost its lease on connection '%s': the warehouse dropped the session, or this process stalled and was replaced. Whatever it did not confirm stays owed to the next run."
            .formatted(connection));
  }
}
