package io.backhaul.spi.destination;

import java.time.Duration;

/**
 * The client that the host lends to a plugin, for the length of the call that it is passed to, and
 * for that call's thread. One that wraps another must pass on every method.
 */
public interface Http {
  /**
   * Sends a request within the destination's limits, with its credentials, and within {@link
   * Target#write} with an Idempotency-Key. It is repeated only after a 401, with new credentials,
   * unless the method that lends this client says otherwise. Redirects are not followed. When there
   * is no answer, or the run must stop, it throws an unchecked exception that the host knows what
   * to do with.
   */
  Response send(Request request);

  /**
   * Sends a request that changes nothing, such as one for the state of a job. Within {@link
   * Target#write}, it tries again while the service is busy or failing, and then ends as {@link
   * #send} does. Of several successes in a row at one address, the debugger keeps the last.
   */
  default Response poll(Request request) {
    return send(request);
  }

  /**
   * Waits within {@link Target#write}, and holds up no other request meanwhile. As soon as the run
   * must stop, it throws as {@link #send} does.
   *
   * @throws UnsupportedOperationException within any other call
   */
  default void pause(Duration time) {
    throw new UnsupportedOperationException("Only a write may pause");
  }

  /**
   * Gives the part of the latest answer that concerns one change of the batch. The debugger shows
   * it with that row, however little it keeps of the whole.
   */
  default void excerpt(Change change, byte[] part) {}
}
