package io.backhaul.spi.destination;

import java.time.Duration;

/**
 * What became of a change. A code is the HTTP status or the service's own; a reason is in the
 * service's words, which the host shortens and clears of secrets.
 */
public sealed interface Outcome {
  Outcome DELIVERED = new Delivered();

  /** The destination confirmed it. Nothing else pays a debt. */
  record Delivered() implements Outcome {}

  /** Refused and not applied, so this run will not send it again. */
  record Rejected(String code, String reason) implements Outcome {}

  /** No request could carry it, so none was sent. */
  record Unfit(String reason) implements Outcome {}

  /** Not applied, as the service is busy. The host slows down and waits at least this long. */
  record Deferred(String code, String reason, Duration delay) implements Outcome {}

  /** May have been applied. The host tries again, after at least this long. */
  record Unconfirmed(String code, String reason, Duration delay) implements Outcome {}
}
