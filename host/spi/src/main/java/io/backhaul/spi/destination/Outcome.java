package io.backhaul.spi.destination;

import java.time.Duration;
import java.util.Optional;

/**
 * What became of a change. A code is the HTTP status or the service's own; a reason is in the
 * service's words, which the host shortens and clears of secrets.
 */
public sealed interface Outcome {
  Outcome DELIVERED = new Delivered();

  /** The destination confirmed it. */
  record Delivered() implements Outcome {}

  /**
   * Delivered, with what the host is to keep for later {@link Lineage}s.
   *
   * @param createdId the id of the record that was written or deleted, if this connection created
   *     it, now or earlier
   * @param formerRemains whether the service still holds another record under one of the change's
   *     former values. The next run treats that one as a record whose row has left
   */
  record Tracked(Optional<String> createdId, boolean formerRemains) implements Outcome {}

  /** Left alone on purpose, as the target's settings ask. Nothing more is owed. */
  record Skipped(String reason) implements Outcome {}

  /** Refused and not applied, so this run will not send it again. */
  record Rejected(String code, String reason) implements Outcome {}

  /** No request could carry it, so none was sent. */
  record Unfit(String reason) implements Outcome {}

  /** Not applied, as the service is busy. The host slows down and waits at least this long. */
  record Deferred(String code, String reason, Duration delay) implements Outcome {}

  /** May have been applied. The host tries again, after at least this long. */
  record Unconfirmed(String code, String reason, Duration delay) implements Outcome {}
}
