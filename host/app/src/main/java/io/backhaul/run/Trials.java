package io.backhaul.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.definition.Definitions;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Pipeline;
import io.backhaul.delivery.Redactor;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Request;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Scope;
import io.backhaul.warehouse.DryRun;
import io.backhaul.warehouse.Warehouse;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Tries definitions out. Nothing here sends a row or changes any state. */
public final class Trials {
  /** The result of checking one definition. */
  public record Finding(Kind kind, String id, boolean ok, String message) {}

  private final Engine engine;

  public Trials(Engine engine) {
    this.engine = engine;
  }

  public Plan plan(String connection, Scope scope) {
    Pipeline pipeline = engine.definitions().pipeline(connection);
    Instant now = engine.clock().instant();
    DryRun dry;
    try (Warehouse session = Warehouse.open(pipeline.source().warehouse())) {
      dry = DryRun.of(session, pipeline, scope, now);
    }
    Redactor redactor =
        new Redactor().add(pipeline.destination().secrets()).add(pipeline.connection().secrets());
    List<Plan.Sample> samples = new ArrayList<>();
    for (List<OwedRow> rows : dry.samples()) {
      int size = pipeline.target().batchRows();
      for (int from = 0; from < rows.size(); from += size) {
        List<Change> batch = List.copyOf(rows.subList(from, Math.min(rows.size(), from + size)));
        for (Request request : pipeline.target().preview(batch, new PluginContext("plan", now))) {
          samples.add(sample(batch.get(0), request, redactor));
        }
      }
    }
    List<String> notes = new ArrayList<>(dry.diff().notes());
    dry.diff()
        .holdReason()
        .ifPresent(why -> notes.add(why + " The deletes would wait for approval."));
    return new Plan(connection, Counts.of(dry.diff(), 0, 0), dry.diff().held(), notes, samples);
  }

  /**
   * Checks the definitions of this id, or else all of them, and returns whether all passed. A
   * connection comes after its source and destination, and only if its source passed.
   */
  public boolean check(Optional<String> only, Consumer<Finding> report) {
    Definitions definitions = engine.definitions();
    Map<List<?>, Boolean> found = new HashMap<>();
    for (Kind kind : only.map(definitions::kinds).orElse(List.of(Kind.values()))) {
      for (String id : only.map(List::of).orElseGet(() -> definitions.ids(kind))) {
        checkWithParts(kind, id, found, report);
      }
    }
    return !found.containsValue(false);
  }

  /** Likewise, one definition. */
  public boolean check(Kind kind, String id, Consumer<Finding> report) {
    Map<List<?>, Boolean> found = new HashMap<>();
    checkWithParts(kind, id, found, report);
    return !found.containsValue(false);
  }

  private void checkWithParts(
      Kind kind, String id, Map<List<?>, Boolean> found, Consumer<Finding> report) {
    JsonObject definition = engine.definitions().get(kind, id);
    if (kind == Kind.CONNECTION) {
      boolean readable = checkOnce(Kind.SOURCE, definition.getString("source"), found, report);
      checkOnce(Kind.DESTINATION, definition.getString("destination"), found, report);
      if (!readable) {
        return;
      }
    }
    checkOnce(kind, id, found, report);
  }

  private boolean checkOnce(
      Kind kind, String id, Map<List<?>, Boolean> found, Consumer<Finding> report) {
    return found.computeIfAbsent(
        List.of(kind, id),
        unused -> {
          Finding finding = checkAlone(kind, id);
          report.accept(finding);
          return finding.ok();
        });
  }

  private Finding checkAlone(Kind kind, String id) {
    try {
      String found =
          switch (kind) {
            case SOURCE -> checkSource(id);
            case DESTINATION ->
                engine.clients().using(engine.definitions().destination(id), it -> it.check());
            case CONNECTION -> checkModel(id);
          };
      return new Finding(kind, id, true, found);
    } catch (SyncException e) {
      return new Finding(kind, id, false, String.valueOf(e.getMessage()));
    }
  }

  private String checkSource(String id) {
    try (Warehouse session = Warehouse.open(engine.definitions().source(id).warehouse())) {
      DryRun.checkSource(session);
    }
    return "Signed in, and may keep state in the warehouse.";
  }

  private String checkModel(String id) {
    Plan plan = plan(id, Scope.NORMAL);
    List<String> lines = new ArrayList<>();
    lines.add(String.format(Locale.ROOT, "Read %,d rows of the model.", plan.counts().queried()));
    if (plan.counts().invalid() > 0) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%,d of them have a NULL or repeated key, and would not be sent.",
              plan.counts().invalid()));
    }
    lines.addAll(plan.notes());
    return String.join(" ", lines);
  }

  private static Plan.Sample sample(Change first, Request request, Redactor redactor) {
    Map<String, String> headers = new TreeMap<>();
    request.headers().forEach((name, value) -> headers.put(name, redactor.mask(value)));
    return new Plan.Sample(
        first.operation(),
        request.method(),
        redactor.mask(request.url().toString()),
        headers,
        redactor.mask(new String(request.body(), UTF_8)));
  }
}
