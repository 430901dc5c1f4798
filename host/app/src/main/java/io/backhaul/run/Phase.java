package io.backhaul.run;

import java.time.Instant;
import java.util.Optional;

/** A stretch of a run. */
public record Phase(Name name, Instant startedAt, Optional<Instant> finishedAt) {
  public enum Name {
    PREPARING,
    QUERYING_SOURCE,
    SYNCING_TO_DESTINATION,
    WRAPPING_UP
  }

  Phase endedAt(Instant now) {
    return new Phase(name, startedAt, finishedAt.or(() -> Optional.of(now)));
  }
}
