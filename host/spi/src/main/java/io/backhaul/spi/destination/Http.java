package io.backhaul.spi.destination;

/** The client that the host lends to a plugin, for the length of the call that it is passed to. */
public interface Http {
  /**
   * Sends a request once, within the destination's limits, with its credentials and an
   * Idempotency-Key. Redirects are not followed. When there is no answer, or the run must stop, it
   * throws an unchecked exception that the host knows what to do with.
   */
  Response send(Request request);
}
