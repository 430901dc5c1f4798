package io.backhaul.plugins.crm;

import io.backhaul.plugins.crm.Records.Found;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Lineage;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One attempt at one batch: finds each row's record, decides what to do with it, and does so. */
final class Attempt {
  /** A row that can be sent, with what is learned of its record. */
  private static final class Row {
    final Write write;
    final List<String> formerKeys;
    Optional<String> ourId = Optional.empty();
    boolean formerRemains;

    Row(Write write, List<String> formerKeys) {
      this.write = write;
      this.formerKeys = formerKeys;
    }
  }

  private final String crm;
  private final Rules rules;
  private final Records records;
  private final boolean removing;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Change, Outcome> outcomes = new HashMap<>();
  private final List<Write> upserts = new ArrayList<>();
  private final Map<String, Write> updates = new LinkedHashMap<>();
  private final Map<String, Change> deletes = new LinkedHashMap<>();
  private final Set<String> claimed = new HashSet<>();

  Attempt(String crm, Rules rules, Mapping mapping, Records records, List<Change> batch) {
    this.crm = crm;
    this.rules = rules;
    this.records = records;
    this.removing = batch.get(0).operation() == Operation.DELETE;
    Map<String, List<Row>> byKey = new LinkedHashMap<>();
    for (Change change : batch) {
      try {
        Write write = removing ? mapping.clearing(change) : mapping.write(change);
        List<String> formerKeys =
            mapping.formerKeys(change).stream()
                .filter(key -> !key.equals(write.key()))
                .distinct()
                .toList();
        byKey
            .computeIfAbsent(write.key(), key -> new ArrayList<>(1))
            .add(new Row(write, formerKeys));
      } catch (UnfitValueException unfit) {
        outcomes.put(change, unfit.outcome());
      }
    }
    byKey.forEach(
        (key, sharing) -> {
          if (sharing.size() == 1) {
            rows.addAll(sharing);
          } else {
            String reason =
                "%s rows have the match value '%s' in %s. Make it unique in the model"
                    .formatted(sharing.size(), key, rules.matchOn());
            sharing.forEach(row -> settle(row, new Outcome.Unfit(reason)));
          }
        });
  }

  /** What follows a lookup depends on its answer, so such rows show only the lookup. */
  List<Request> preview() {
    List<Request> requests = new ArrayList<>();
    Set<String> keys = keysToFind();
    if (!keys.isEmpty()) {
      requests.addAll(records.previewFind(keys));
    }
    List<Write> writes =
        rows.stream()
            .filter(row -> !removing && rules.creates() && row.formerKeys.isEmpty())
            .map(row -> row.write)
            .toList();
    if (!writes.isEmpty()) {
      requests.addAll(records.previewUpsert(writes));
    }
    return requests;
  }

  Outcomes send(Http http, RunContext run) {
    Lookup lookup = new Lookup(records, keysToFind(), http, run);
    rows.forEach(row -> plan(row, lookup));
    Map<Change, Records.Result> results = new HashMap<>();
    if (!deletes.isEmpty()) {
      results.putAll(records.delete(deletes, http, run));
    }
    if (!updates.isEmpty()) {
      results.putAll(records.update(updates, http, run));
    }
    // Last, as a later call that failed the batch would lose the news of which records are new.
    if (!upserts.isEmpty()) {
      results.putAll(records.upsert(upserts, http, run));
    }
    for (Row row : rows) {
      Change change = row.write.change();
      Records.Result result = results.get(change);
      if (result instanceof Records.Done done) {
        if (done.created() || change.lineage().createdIds().contains(done.id())) {
          row.ourId = Optional.of(done.id());
        }
        row.ourId = row.ourId.filter(done.id()::equals);
        delivered(row);
      } else if (result instanceof Records.Failed failed) {
        settle(row, failed.outcome());
      }
    }
    return new Outcomes.Each(outcomes);
  }

  private Set<String> keysToFind() {
    Set<String> keys = new LinkedHashSet<>();
    for (Row row : rows) {
      Lineage lineage = row.write.change().lineage();
      if (removing
          || !rules.creates()
          || !row.formerKeys.isEmpty()
          || lineage.unconfirmedSince().isPresent()) {
        keys.add(row.write.key());
        keys.addAll(row.formerKeys);
      }
    }
    return keys;
  }

  private void plan(Row row, Lookup lookup) {
    String key = row.write.key();
    List<String> held =
        Stream.concat(Stream.of(key), row.formerKeys.stream())
            .filter(it -> !lookup.of(it).isEmpty())
            .toList();
    if (held.isEmpty()) {
      planWithoutRecord(row);
      return;
    }
    List<Found> found = lookup.of(held.get(0));
    if (found.size() > 1) {
      settle(
          row,
          new Outcome.Rejected(
              "AMBIGUOUS_MATCH",
              "%s has %s records whose %s is '%s'. Merge them, or match on a unique field"
                  .formatted(crm, found.size(), rules.matchOn(), held.get(0))));
      return;
    }
    Found record = found.get(0);
    if (!claimed.add(record.id())) {
      // Another row of this batch is about to change the record, so the next lookup will differ.
      settle(
          row, new Outcome.Unconfirmed("", "Another row leads to the same record", Duration.ZERO));
      return;
    }
    row.formerRemains = held.size() > 1;
    if (lookup.isOurs(record, row.write.change().lineage())) {
      row.ourId = Optional.of(record.id());
    }
    if (removing) {
      planRemoval(row, record.id());
    } else if (rules.creates() && held.get(0).equals(key)) {
      upserts.add(row.write);
    } else {
      updates.put(record.id(), row.write);
    }
  }

  private void planWithoutRecord(Row row) {
    if (removing) {
      delivered(row);
    } else if (rules.creates()) {
      upserts.add(row.write);
    } else {
      settle(
          row,
          new Outcome.Rejected(
              "NO_RECORD",
              "%s has no record whose %s is '%s', and the target has create: false"
                  .formatted(crm, rules.matchOn(), row.write.key())));
    }
  }

  private void planRemoval(Row row, String id) {
    if (rules.onRemove() == Rules.OnRemove.CLEAR) {
      if (row.write.values().isEmpty() && row.write.parents().isEmpty()) {
        delivered(row);
      } else {
        updates.put(id, row.write);
      }
    } else if (row.ourId.isPresent() || rules.onRemove() == Rules.OnRemove.DELETE_ANY) {
      deletes.put(id, row.write.change());
    } else {
      settle(
          row,
          new Outcome.Skipped(
              "The record was in %s before this connection wrote to it, so it is kept. To delete such records, set the target's on_remove to delete_any"
                  .formatted(crm)));
    }
  }

  private void delivered(Row row) {
    settle(row, new Outcome.Tracked(row.ourId, row.formerRemains));
  }

  private void settle(Row row, Outcome outcome) {
    outcomes.put(row.write.change(), outcome);
  }
}
