package io.backhaul.run;

import io.backhaul.json.Records;
import io.backhaul.sync.Origin;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run's failed rows that share a code and an origin.
 *
 * @param causes their messages, like ones together, commonest first. Empty when no text is kept
 */
public record ErrorGroup(Optional<String> code, Origin origin, long count, List<Cause> causes) {
  /**
   * Like messages.
   *
   * @param message what they share, with * for what differs
   * @param exampleKey the key of one of the rows
   */
  public record Cause(String message, long count, Optional<String> exampleKey) {}

  /** A run's groups, and whether it was set to keep the text of errors. */
  public record All(boolean retained, List<ErrorGroup> groups) {
    static All read(@Nullable String json) {
      return json == null ? new All(true, List.of()) : Records.read(json, All.class);
    }
  }

  public ErrorGroup withoutCauses() {
    return new ErrorGroup(code, origin, count, List.of());
  }
}
