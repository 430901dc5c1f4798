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

  /** Keeps a short fact with the connection's state. A crash may lose the newest ones. */
  void remember(String name, String value);
}
