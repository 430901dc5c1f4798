package io.backhaul.sync;

/** Where an error came from. */
public enum Origin {
  DESTINATION,
  /** Backhaul stopped retrying. */
  ABORT,
  /** The row never reached the destination. */
  PRE_DELIVERY
}
