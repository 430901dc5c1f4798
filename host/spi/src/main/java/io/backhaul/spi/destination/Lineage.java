package io.backhaul.spi.destination;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the host knows of a change's record, for a target that {@link Target#tracksRecords}.
 *
 * @param formerValues match values that this row had before, which no row has now and under which
 *     the service may still hold its record. They are in lower case if the target ignores case
 * @param createdIds the service's ids of records that this connection created, for this row or for
 *     this match value. A record with any other id was there before, unless the next rule applies
 * @param unconfirmedSince present if an attempt may have created the record without our learning
 *     its id. No such attempt is older than this, by the host's clock
 */
public record Lineage(
    List<String> formerValues, Set<String> createdIds, Optional<Instant> unconfirmedSince) {
  public static final Lineage NONE = new Lineage(List.of(), Set.of(), Optional.empty());

  public Lineage {
    formerValues = List.copyOf(formerValues);
    createdIds = Set.copyOf(createdIds);
  }
}
