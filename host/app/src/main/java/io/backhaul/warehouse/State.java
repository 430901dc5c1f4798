package io.backhaul.warehouse;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What a run leaves for the next one.
 *
 * @param identity the key and the destination that the state was built for, by their labels
 * @param model the model's text, for as long as it has no mapping and its columns stay as pinned
 * @param definition the digest of the connection as the run saw it
 * @param liveRows how many rows the current table has
 * @param owedRows how many rows the owed table has
 * @param deadRows how many rows have been deleted from the current table since it was reclaimed
 * @param scannedAt when the whole model was last read
 * @param unconfirmedSince no unconfirmed attempt that a debt carries is older than this
 * @param mirrored whether the run was in mirror mode, so that its snapshot shows the rows that left
 */
public record State(
    Map<String, String> identity,
    Optional<String> model,
    String definition,
    Layout layout,
    long liveRows,
    long owedRows,
    long deadRows,
    long nullKeys,
    Optional<Instant> checkpoint,
    Instant scannedAt,
    Optional<Instant> unconfirmedSince,
    Optional<Boolean> mirrored) {

  State with(Layout other) {
    return new State(
        identity,
        model,
        definition,
        other,
        liveRows,
        owedRows,
        deadRows,
        nullKeys,
        checkpoint,
        scannedAt,
        unconfirmedSince,
        mirrored);
  }

  boolean tracked() {
    return Identity.tracked(identity);
  }

  boolean needsReclaiming() {
    return deadRows > 1_000 + liveRows / 64;
  }
}
