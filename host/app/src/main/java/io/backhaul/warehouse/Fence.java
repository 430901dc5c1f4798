package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_STATE;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.Trait;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/**
 * The sole right to change a connection's state. The lease keeps others out while its holder is
 * alive. The token, which each transaction checks, keeps out a holder that was replaced.
 */
public final class Fence implements AutoCloseable {
  private final Source source;
  private final Lease lease;
  private final String connection;
  private final String token = UUID.randomUUID().toString();
  private final AtomicLong commits = new AtomicLong();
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
    long before = commits.get();
    Warehouse session = Warehouse.open(source, lease);
    session.commitsSeen = before;
    return session;
  }

  /** Names the run for which sessions are opened from now on. */
  public void serve(String runId) {
    lease.serve(runId);
  }

  /** Whether a session that {@link #open} gave sees all that the others have committed. */
  public boolean upToDate(Warehouse session) {
    return !session.has(Trait.LAGGING_SESSIONS) || session.commitsSeen == commits.get();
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

  /** Letters and digits that no other holder has. */
  String mark() {
    return token.substring(0, 8);
  }

  /** Shuts out every earlier holder. */
  void raise(Warehouse warehouse) {
    while (!commit(warehouse, () -> claim(warehouse))) {
      commit(warehouse, () -> addRow(warehouse));
    }
    raised = true;
  }

  /** Commits the work only if nobody has taken over. */
  <T> T transaction(Warehouse warehouse, Supplier<T> work) {
    // Such a warehouse may roll back a stalled transaction, and start another at its next
    // statement.
    String meanwhile = warehouse.has(Trait.COMMITTING_DDL) ? token + " writing" : token;
    return commit(
        warehouse,
        () -> {
          replace(warehouse, token, meanwhile);
          T result = work.get();
          if (!meanwhile.equals(token)) {
            replace(warehouse, meanwhile, token);
          }
          return result;
        });
  }

  private boolean claim(Warehouse warehouse) {
    boolean found = set(warehouse, token, DSL.noCondition());
    check();
    return found;
  }

  /** It has no token, since where keys are not enforced a replaced holder could add a second. */
  private int addRow(Warehouse warehouse) {
    int added =
        warehouse
            .sql()
            .insertInto(SYNC_STATE, SYNC_STATE.CONNECTION_ID, SYNC_STATE.FENCE)
            .values(connection, "")
            .execute();
    check();
    return added;
  }

  private void replace(Warehouse warehouse, String expected, String next) {
    if (!set(warehouse, next, SYNC_STATE.FENCE.eq(expected))) {
      throw lost();
    }
  }

  private boolean set(Warehouse warehouse, String value, Condition which) {
    return warehouse
            .sql()
            .update(SYNC_STATE)
            .set(SYNC_STATE.FENCE, value)
            .where(SYNC_STATE.CONNECTION_ID.eq(connection), which)
            .execute()
        > 0;
  }

  private <T> T commit(Warehouse warehouse, Supplier<T> work) {
    T result = warehouse.transaction(work);
    commits.incrementAndGet();
    warehouse.commitsSeen++;
    return result;
  }

  private SyncException lost() {
    return new SyncException(
        "This run lost its lease on connection '%s': the warehouse dropped the session, or this process stalled and was replaced. Whatever it did not confirm stays owed to the next run."
            .formatted(connection));
  }
}
