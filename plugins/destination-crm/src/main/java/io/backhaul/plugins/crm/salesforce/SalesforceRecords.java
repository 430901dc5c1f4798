package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.CallFailedException;
import io.backhaul.plugins.crm.Crm;
import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.plugins.crm.Write;
import io.backhaul.spi.Json;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.LargeBatches;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses for each row between a Bulk job and sObject Collections. */
final class SalesforceRecords implements Records {
  private static final Field ID = new Field("Id", "Id", "id", Field.Kind.TEXT, Set.of(), Map.of());

  private final Schema schema;
  private final Field match;
  private final int bulkAbove;
  private final Finder finder;
  private final Composite composite;
  private final Jobs jobs;
  private final Bulk bulk;

  SalesforceRecords(Api api, Crm.Account account, Schema schema, Field match, Settings target) {
    this.schema = schema;
    this.match = match;
    boolean assignmentRules = target.flag("assignment_rules");
    // A job runs only a rule that it is given the id of, rather than the one that is active.
    bulkAbove = assignmentRules ? Bulk.MOST_ROWS : target.integer("bulk_above");
    finder = new Finder(api, account.user(), schema, match);
    composite = new Composite(api, schema, assignmentRules);
    jobs = new Jobs(api);
    bulk = new Bulk(schema, jobs);
  }

  @Override
  public int batchRows() {
    return Composite.MOST_RECORDS;
  }

  @Override
  public Optional<LargeBatches> largeBatches() {
    return bulkAbove < Bulk.MOST_ROWS
        ? Optional.of(new LargeBatches(bulkAbove, Bulk.MOST_ROWS))
        : Optional.empty();
  }

  @Override
  public void prepare(Http http, RunContext run) {
    jobs.awaitStrays(http, run);
  }

  @Override
  public void finish(Http http, RunContext run) {
    jobs.abortAll(http, run);
  }

  @Override
  public Map<String, List<Found>> find(Set<String> keys, Http http, RunContext run) {
    return finder.find(keys, http);
  }

  @Override
  public Map<Change, Result> upsert(List<Write> writes, Http http, RunContext run) {
    List<Item> items = upserts(writes);
    Map<Change, Result> results = new HashMap<>();
    send(Action.UPSERT, items, results, http, run);
    List<Item> existing =
        items.stream()
            .filter(it -> it.withSetOnce() && refusesAField(results.get(it.change())))
            .map(it -> new Item(it.write(), it.key(), false))
            .filter(
                it ->
                    !it.values(schema, match)
                        .equals(new Item(it.write(), it.key(), true).values(schema, match)))
            .toList();
    send(Action.UPSERT, existing, results, http, run);
    return results;
  }

  @Override
  public Map<Change, Result> update(Map<String, Write> byId, Http http, RunContext run) {
    List<Item> items =
        byId.entrySet().stream().map(it -> new Item(it.getValue(), it.getKey(), false)).toList();
    return send(Action.UPDATE, items, new HashMap<>(), http, run);
  }

  @Override
  public Map<Change, Result> delete(Map<String, Change> byId, Http http, RunContext run) {
    List<Item> items =
        byId.entrySet().stream().map(it -> Item.deleting(it.getKey(), it.getValue())).toList();
    return send(Action.DELETE, items, new HashMap<>(), http, run);
  }

  @Override
  public List<Request> previewFind(Set<String> keys) {
    return finder.queries(keys);
  }

  @Override
  public List<Request> previewUpsert(List<Write> writes) {
    return List.of(composite.request(Action.UPSERT, match, upserts(writes)));
  }

  private List<Item> upserts(List<Write> writes) {
    return writes.stream()
        .map(it -> new Item(it, spelling(it), it.change().operation() == Operation.INSERT))
        .toList();
  }

  /** An upsert by address ignores no case, and finds only what is stored, which is lower-case. */
  private String spelling(Write write) {
    return match.type().equals("email") || match.kind() == Field.Kind.NUMBER
        ? write.key()
        : Json.text(write.values().getOrDefault(match, JsonValue.NULL)).strip();
  }

  /** As a record that exists does with a field that is set only once. */
  private static boolean refusesAField(@Nullable Result result) {
    return result instanceof Failed failed
        && failed.outcome() instanceof Outcome.Rejected rejected
        && rejected.code().equals("INVALID_FIELD_FOR_INSERT_UPDATE");
  }

  private Map<Change, Result> send(
      Action action, List<Item> items, Map<Change, Result> results, Http http, RunContext run) {
    Field key = action == Action.UPSERT ? match : ID;
    List<Item> suited = items.size() > bulkAbove ? bulk.suited(key, items) : List.of();
    List<Item> inJob = suited.size() > Composite.MOST_RECORDS ? suited : List.of();
    if (!inJob.isEmpty()) {
      gather(inJob, () -> bulk.send(action, key, inJob, http, run), results);
    }
    Set<Change> taken = inJob.stream().map(Item::change).collect(Collectors.toSet());
    List<Item> rest = items.stream().filter(it -> !taken.contains(it.change())).toList();
    for (int from = 0; from < rest.size(); from += Composite.MOST_RECORDS) {
      List<Item> some = rest.subList(from, Math.min(rest.size(), from + Composite.MOST_RECORDS));
      gather(some, () -> composite.send(action, key, some, http), results);
    }
    return results;
  }

  /** Once a call has been applied, one that fails must not speak for the whole batch. */
  private static void gather(
      List<Item> items, Supplier<Map<Change, Result>> call, Map<Change, Result> results) {
    try {
      results.putAll(call.get());
    } catch (CallFailedException failed) {
      if (results.isEmpty()) {
        throw failed;
      }
      Outcome outcome =
          failed.outcomes() instanceof Outcomes.All all
              ? all.outcome()
              : new Outcome.Deferred("", String.valueOf(failed.getMessage()), Duration.ZERO);
      items.forEach(item -> results.put(item.change(), new Failed(outcome)));
    }
  }
}
