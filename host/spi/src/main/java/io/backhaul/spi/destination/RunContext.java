package io.backhaul.spi.destination;

import java.time.Instant;
import java.util.Optional;

/** The run that a batch belongs to. Thread-safe. */
public interface RunContext {
  String runId();

  /** The same after a resume. Use it rather than the clock, so that a retry is the same request. */
  Instant startedAt();

  /** What this run or an earlier one of the connection asked to remember. */
  Optional<String> recall(String name);

  /**
   * Keeps a short fact with the connection's state. A crash may lose the newest ones, unless {@link
   * #commit} has returned since.
   */
  void remember(String name, String value);

  /** Drops a fact, as durably as {@link #remember} keeps one. */
  default void forget(String name) {
    throw new UnsupportedOperationException("This context cannot forget");
  }

  /**
   * Returns once all that has been remembered or forgotten so far would survive a crash, for this
   * run and for later ones. It costs one write to the host's store.
   *
   * @throws io.backhaul.spi.SyncException if the run is no longer this process's
   */
  default void commit() {}
}
