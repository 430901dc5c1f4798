package io.backhaul.sync;

import java.util.Optional;

/**
 * What a delivered row taught us of its record.
 *
 * @param record its match value; empty if it was deleted
 * @param createdId its id, if this connection created it
 * @param moved whether nothing is left under the row's former match values
 */
public record Receipt(
    int position, String key, Optional<String> record, Optional<String> createdId, boolean moved) {}
