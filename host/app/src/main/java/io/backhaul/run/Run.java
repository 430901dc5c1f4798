package io.backhaul.run;

import io.backhaul.sync.Scope;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One execution of a connection, as users see it.
 *
 * @param trigger what started it: cli, api, schedule, after or dbt_cloud
 * @param triggeredBy who started it, such as user:ada, token:airflow or os:root
 * @param approves the run whose held deletes it releases
 * @param held how many deletes wait for approval. They count as unsent
 * @param passed whether it has completed, with no more failed rows than {@code max_rejected}
 * @param secondsLeft an estimate while rows are being sent, from the pace so far
 */
public record Run(
    String id,
    String connection,
    String source,
    Status status,
    String trigger,
    String triggeredBy,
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
    List<String> notes,
    Optional<Long> secondsLeft) {

  public Run withError(String text) {
    return new Run(
        id,
        connection,
        source,
        status,
        trigger,
        triggeredBy,
        scope,
        approves,
        queuedAt,
        startedAt,
        finishedAt,
        Optional.of(text),
        phases,
        counts,
        held,
        passed,
        notes,
        secondsLeft);
  }
}
