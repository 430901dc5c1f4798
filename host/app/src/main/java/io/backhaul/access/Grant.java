package io.backhaul.access;

import io.backhaul.json.Records;
import java.util.List;
import java.util.Optional;

/**
 * What a user or a token may do.
 *
 * @param sources those whose keys, errors and payloads it may see. An admin sees them all
 * @param connections the only ones it may use, if it is limited
 */
public record Grant(Role role, List<String> sources, Optional<List<String>> connections) {
  static final Grant ADMIN = new Grant(Role.ADMIN, List.of(), Optional.empty());

  @Override
  public String toString() {
    return Records.word(role)
        + (sources.isEmpty() ? "" : "; data of " + String.join(", ", sources))
        + connections.map(ids -> "; only connections " + String.join(", ", ids)).orElse("");
  }
}
