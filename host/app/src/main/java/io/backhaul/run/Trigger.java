package io.backhaul.run;

import io.backhaul.access.Caller;
import io.backhaul.sync.Scope;
import java.util.Optional;

/**
 * A request for a run.
 *
 * @param kind what asks: cli, api, schedule, after or dbt_cloud
 * @param triggeredBy who asks. The factories name the user of this process
 * @param approves the run whose held deletes are released
 * @param idempotencyKey a request with a key that was seen before gets the same run
 */
public record Trigger(
    String connection,
    String kind,
    String triggeredBy,
    Scope scope,
    Optional<String> approves,
    Optional<String> idempotencyKey) {

  public static Trigger of(String connection, String kind, Scope scope) {
    return new Trigger(
        connection, kind, Caller.commandLine().name(), scope, Optional.empty(), Optional.empty());
  }

  /** Runs a held run's connection again, with that run's held deletes released. */
  public static Trigger approving(Run held, String kind) {
    if (held.held() == 0 || !held.status().ended()) {
      throw new RefusedException(
          RefusedException.Why.CONFLICT,
          "Run %s has no deletes that wait for approval.".formatted(held.id()));
    }
    return new Trigger(
        held.connection(),
        kind,
        Caller.commandLine().name(),
        Scope.NORMAL,
        Optional.of(held.id()),
        Optional.empty());
  }

  /** The same, on someone else's behalf. */
  public Trigger by(String caller, Optional<String> key) {
    return new Trigger(connection, kind, caller, scope, approves, key);
  }
}
