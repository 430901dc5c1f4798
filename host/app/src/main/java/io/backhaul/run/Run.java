package io.backhaul.run;

import io.backhaul.sync.Scope;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One execution of a connection, as users see it.
 *
 * @param trigger what started it: cli or api
 * @param approves the run whose held deletes it releases
 * @param held how many deletes wait for approval. They count as unsent
 * @param passed whether it has completed, with no more failed rows than {@code max_rejected}
 */
public record Run(
    String id,
    String connection,
    Status status,
    String trigger,
    Scope scope,
    Optional<String> approves,
    Instant queuedAt,
    Optional<Instant> startedAt,
    Optional<Instant> finishedAt,
    Optional<String> error,
    List<Phase> phases,
    Counts counts,
    long held,
    boolean passed,
    List<String> notes) {}
