package io.backhaul.run;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The part of a run that changes as it goes.
 *
 * @param held how many deletes wait for approval
 * @param tolerated whether the rejected and invalid rows are within {@code max_rejected}
 */
record Progress(
    Counts counts,
    long held,
    boolean tolerated,
    List<Phase> phases,
    List<String> notes,
    Optional<Long> secondsLeft) {

  static Progress queued(Instant now) {
    return new Progress(Counts.NONE, 0, true, List.of(), List.of(), Optional.empty())
        .enter(Phase.Name.PREPARING, now);
  }

  /** Ends the phase in progress and starts this one, or takes it up again after a resume. */
  Progress enter(Phase.Name name, Instant now) {
    List<Phase> next = new ArrayList<>();
    Instant started = now;
    for (Phase phase : phases) {
      if (phase.name().compareTo(name) < 0) {
        next.add(phase.endedAt(now));
      } else if (phase.name() == name) {
        started = phase.startedAt();
      }
    }
    next.add(new Phase(name, started, Optional.empty()));
    return new Progress(counts, held, tolerated, next, notes, Optional.empty());
  }

  boolean passed(Status status) {
    return status == Status.COMPLETED || (status == Status.COMPLETED_WITH_ERRORS && tolerated);
  }

  Progress end(Instant now) {
    return new Progress(
        counts,
        held,
        tolerated,
        phases.stream().map(it -> it.endedAt(now)).toList(),
        notes,
        Optional.empty());
  }
}
