package io.backhaul.plugins.crm;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.LargeBatches;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One object's records, known by one match field. Thread-safe. Each call takes at least one item
 * and at most as many as a batch has, apart from {@link #find}, and throws {@link
 * CallFailedException} if it fails as a whole. A change that is left out of a result is
 * unconfirmed.
 */
public interface Records {
  /**
   * A record in the CRM.
   *
   * @param createdByUsAt by the CRM's clock, if it shows that our own user or app created it
   */
  record Found(String id, Optional<Instant> createdByUsAt) {}

  /** What became of one write or delete. */
  sealed interface Result {}

  /** It was applied to the record with this id. */
  record Done(String id, boolean created) implements Result {}

  record Failed(Outcome outcome) implements Result {}

  int batchRows();

  /** As {@link io.backhaul.spi.destination.Target#batchBytes}. */
  default int batchBytes() {
    return 4 << 20;
  }

  /** As {@link io.backhaul.spi.destination.Target#largeBatches}. */
  default Optional<LargeBatches> largeBatches() {
    return Optional.empty();
  }

  /** As {@link io.backhaul.spi.destination.Target#mayIgnoreCase}. */
  default boolean mayIgnoreCase() {
    return false;
  }

  /** Comes before any other call of each attempt at a batch. */
  default void prepare(Http http, RunContext run) {}

  /** As {@link io.backhaul.spi.destination.Target#finish}. */
  default void finish(Http http, RunContext run) {}

  /**
   * Looks records up, in as many requests as it takes.
   *
   * @param keys match values, as {@link Field#key} gives them
   * @return by key, leaving out the keys that no record has
   */
  Map<String, List<Found>> find(Set<String> keys, Http http, RunContext run);

  /** Creates or updates by match value. The keys are distinct. */
  Map<Change, Result> upsert(List<Write> writes, Http http, RunContext run);

  /** Updates the records with these ids, and never creates one. */
  Map<Change, Result> update(Map<String, Write> byId, Http http, RunContext run);

  /** Deletes the records with these ids. One that is already gone is done. */
  Map<Change, Result> delete(Map<String, Change> byId, Http http, RunContext run);

  /** The requests with which {@link #find} starts. */
  List<Request> previewFind(Set<String> keys);

  /** The requests with which {@link #upsert} starts. */
  List<Request> previewUpsert(List<Write> writes);
}
