package io.backhaul.delivery;

import static io.backhaul.sql.store.Tables.DESTINATION_SHARE;

import io.backhaul.sql.store.tables.records.DestinationShareRecord;
import io.backhaul.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.DSLContext;

/**
 * This process's part of a destination's concurrency. The processes that send to it divide the
 * slots evenly through the store, and tell each other there of the waits that it asks for.
 */
final class Share {
  /** How many requests may be in flight here, and how much is left of another process's wait. */
  record Grant(int slots, Duration pause) {}

  /** A process that has not renewed its share for this long is gone. */
  private static final long SILENCE_MILLIS = 3_000;

  private final Store store;
  private final String destination;
  private final int most;
  private final String holder = UUID.randomUUID().toString();

  Share(Store store, String destination, int most) {
    this.store = store;
    this.destination = destination;
    this.most = most;
  }

  /**
   * Asks for an even part of what the others leave free.
   *
   * @param inUse the slots that may be taken right now, which no other process gets yet
   * @param pause what is left of a wait that this process was asked for
   */
  Grant renew(int inUse, Duration pause) {
    return store.write(
        sql -> {
          long now = store.now().toEpochMilli();
          List<DestinationShareRecord> others = others(sql, now);
          int free = most - others.stream().mapToInt(DestinationShareRecord::getSlots).sum();
          int slots = Math.max(0, Math.min(free, Math.max(1, most / (others.size() + 1))));
          sql.insertInto(DESTINATION_SHARE)
              .values(destination, holder, Math.max(slots, inUse), now + pause.toMillis(), now)
              .execute();
          long pausedUntil =
              others.stream().mapToLong(DestinationShareRecord::getPausedUntil).max().orElse(now);
          return new Grant(slots, Duration.ofMillis(pausedUntil - now));
        });
  }

  void leave() {
    store.write(sql -> others(sql, store.now().toEpochMilli()));
  }

  /** Removes this process's share and those of the dead, and returns the rest. */
  private List<DestinationShareRecord> others(DSLContext sql, long now) {
    var share = DESTINATION_SHARE;
    Condition here = share.DESTINATION_ID.eq(destination);
    Condition dead = share.SEEN_AT.notBetween(now - SILENCE_MILLIS, now + SILENCE_MILLIS);
    sql.deleteFrom(share).where(here, share.HOLDER.eq(holder).or(dead)).execute();
    return sql.fetch(share, here);
  }
}
