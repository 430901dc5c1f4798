package io.backhaul.sync;

import io.backhaul.spi.destination.Lineage;
import io.backhaul.spi.destination.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the warehouse knows of a row's record, where the target tracks records.
 *
 * @param record the row's match value
 * @param ownIds created records that are filed under both this key and this match value
 * @param nearIds those that are filed under only one of the two
 * @param unconfirmedSince empty if the destination has confirmed the record
 */
public record Trail(
    String record,
    List<String> formerValues,
    List<String> ownIds,
    List<String> nearIds,
    Optional<Instant> unconfirmedSince) {

  Lineage lineage(boolean mayExist) {
    Set<String> ids = Stream.concat(ownIds.stream(), nearIds.stream()).collect(Collectors.toSet());
    // An unconfirmed attempt may have created it under a former value.
    boolean attempted = mayExist || !formerValues.isEmpty();
    return new Lineage(formerValues, ids, unconfirmedSince.filter(it -> attempted));
  }

  /** What the warehouse has yet to learn from this outcome, if anything. */
  Optional<Receipt> receipt(OwedRow row, Outcome.Tracked outcome, boolean deleted) {
    Optional<String> news = outcome.createdId().filter(id -> deleted || !ownIds.contains(id));
    boolean moved = !formerValues.isEmpty() && !outcome.formerRemains();
    return news.isEmpty() && !moved
        ? Optional.empty()
        : Optional.of(
            new Receipt(
                row.position(),
                row.key(),
                deleted ? Optional.empty() : Optional.of(record),
                news,
                moved));
  }
}
