package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.Field;
import io.backhaul.plugins.crm.Records;
import io.backhaul.plugins.crm.Schema;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.RunContext;
import jakarta.json.JsonObjectBuilder;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVRecord;

/** Writes through a job of Bulk API 2.0, whose results come back in any order. */
final class Bulk {
  /** Salesforce cuts a job into batches of this size, and allows so many batches a day. */
  static final int MOST_ROWS = 10_000;

  private final Schema schema;
  private final Jobs jobs;

  Bulk(Schema schema, Jobs jobs) {
    this.schema = schema;
    this.jobs = jobs;
  }

  /** The most of these items that one job can carry and tell apart in its results. */
  List<Item> suited(Field key, List<Item> items) {
    Map<String, Long> echoes =
        items.stream()
            .collect(Collectors.groupingBy(it -> echo(key, it.key()), Collectors.counting()));
    return items.stream()
        .filter(it -> echoes.getOrDefault(echo(key, it.key()), 0L) == 1)
        .filter(it -> Csv.carries(it.values(schema, key).values()))
        .collect(Collectors.groupingBy(Item::shape, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .max(Comparator.comparing(List::size))
        .orElse(List.of());
  }

  Map<Change, Records.Result> send(
      Action action, Field key, List<Item> items, Http http, RunContext run) {
    JsonObjectBuilder order =
        Json.object()
            .add("object", schema.name())
            .add("operation", action.name().toLowerCase(Locale.ROOT))
            .add("lineEnding", "LF");
    if (action == Action.UPSERT) {
      order.add("externalIdFieldName", key.name());
    }
    byte[] csv = Csv.write(() -> items.stream().map(it -> it.values(schema, key)));
    return jobs.run(order.build(), csv, http, run, job -> results(job, action, key, items, http));
  }

  private Map<Change, Records.Result> results(
      Jobs.Ended job, Action action, Field key, List<Item> items, Http http) {
    Map<String, Item> unheard = new HashMap<>();
    items.forEach(item -> unheard.put(echo(key, item.key()), item));
    Function<CSVRecord, Optional<Item>> take =
        line -> Optional.ofNullable(unheard.remove(echo(key, cell(line, key.name()))));
    Map<Change, Records.Result> results = new HashMap<>();
    Csv.read(
        jobs.file(job, "successfulResults", http),
        line -> take.apply(line).ifPresent(it -> results.put(it.change(), done(action, it, line))));
    Map<String, Outcome> retries = new HashMap<>();
    if (!unheard.isEmpty()) {
      Csv.read(
          jobs.file(job, "failedResults", http),
          line ->
              take.apply(line)
                  .ifPresent(
                      item -> {
                        http.excerpt(item.change(), Csv.excerpt(line));
                        results.put(
                            item.change(),
                            Refusal.ofBulk(cell(line, "sf__Error"))
                                .result(action == Action.DELETE, item.key(), retries));
                      }));
    }
    String reason =
        "Bulk job %s ended as %s, with no result for this row. %s"
            .formatted(job.id(), job.state(), job.error());
    var missing = new Records.Failed(new Outcome.Unconfirmed("", reason.strip(), Duration.ZERO));
    unheard.values().forEach(item -> results.put(item.change(), missing));
    return results;
  }

  private static Records.Result done(Action action, Item item, CSVRecord line) {
    return action == Action.UPSERT
        ? new Records.Done(cell(line, "sf__Id"), Boolean.parseBoolean(cell(line, "sf__Created")))
        : new Records.Done(item.key(), false);
  }

  private static String cell(CSVRecord line, String name) {
    return line.isMapped(name) ? line.get(name) : "";
  }

  /** What is sure to be left of a key in the results, which need not repeat it exactly. */
  private static String echo(Field key, String value) {
    String text = value.strip().toLowerCase(Locale.ROOT);
    boolean number =
        key.kind() == Field.Kind.NUMBER && text.matches("-?\\d+(\\.\\d+)?(e-?\\d\\d?)?");
    return number ? key.key(text) : text;
  }
}
