package io.backhaul.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.definition.Definitions;
import io.backhaul.definition.DestinationDefinition;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Pipeline;
import io.backhaul.definition.SourceDefinition;
import io.backhaul.delivery.Redactor;
import io.backhaul.delivery.TestRow;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.RemoteField;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.destination.Request;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Scope;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.DryRun;
import io.backhaul.warehouse.Warehouse;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tries definitions out. Nothing here changes any state, and only {@link #sendOne} sends a row. */
public final class Trials {
  /** The result of checking one definition. */
  public record Finding(Kind kind, String id, boolean ok, String message) {}

  private final Engine engine;

  public Trials(Engine engine) {
    this.engine = engine;
  }

  public Plan plan(String connection, Scope scope) {
    return plan(engine.definitions().pipeline(connection), scope);
  }

  public Plan plan(Pipeline defined, Scope scope) {
    Pipeline pipeline = open(defined);
    DryRun dry = dryRun(pipeline, scope);
    List<Plan.Sample> samples =
        dry.samples().stream().flatMap(rows -> requests(pipeline, rows).stream()).toList();
    List<String> notes = new ArrayList<>(dry.diff().notes());
    dry.diff()
        .holdReason()
        .ifPresent(why -> notes.add(why + " The deletes would wait for approval."));
    return new Plan(
        pipeline.connection().id(),
        Counts.of(dry.diff(), 0, 0, 0),
        dry.diff().held(),
        notes,
        samples);
  }

  /** The requests for the model's first rows, as if they were new. Quick for any size of model. */
  public List<Plan.Sample> payload(Pipeline defined) {
    Pipeline pipeline = open(defined);
    boolean inserts = pipeline.target().operations().contains(Operation.INSERT);
    try (Warehouse session = Warehouse.open(pipeline.source().warehouse())) {
      return requests(
          pipeline,
          DryRun.firstRows(session, pipeline, inserts ? Operation.INSERT : Operation.UPDATE));
    }
  }

  /**
   * Really sends a new or changed row. It is one that the next run sends anyway, so that the state,
   * which knows nothing of this, catches up with the destination.
   */
  public Tested sendOne(Pipeline defined) {
    if (!defined.destination().enabled()) {
      throw new RefusedException(
          RefusedException.Why.CONFLICT,
          "Destination '%s' is disabled, so no row is sent to it."
              .formatted(defined.destination().id()));
    }
    Pipeline pipeline = open(defined);
    // A sample has no lineage, without which a changed match value would make a second record.
    boolean newOnly = pipeline.target().tracksRecords();
    OwedRow row =
        dryRun(pipeline, Scope.NORMAL).samples().stream()
            .flatMap(List::stream)
            .filter(
                it ->
                    newOnly
                        ? it.operation() == Operation.INSERT
                        : it.operation() != Operation.DELETE)
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        RefusedException.Why.CONFLICT,
                        "The next run has no %s row, so there is none to test with."
                            .formatted(newOnly ? "new" : "new or changed")));
    // An id of its own, or the destination would take the next test for a retry of this one.
    PluginContext run = new PluginContext("test-" + UUID.randomUUID(), engine.clock().instant());
    TestRow test =
        engine
            .clients()
            .using(
                pipeline.destination(),
                client -> {
                  client
                      .redactor()
                      .add(pipeline.connection().secrets())
                      .add(pipeline.source().secrets());
                  return TestRow.send(
                      row, pipeline.target(), client, run, engine.clock(), engine.home().scratch());
                });
    return new Tested(row.key(), row.operation(), test.verdict(), test.reason(), test.exchanges());
  }

  public List<RemoteObject> objects(String destination) {
    return ask(destination, Destination::objects);
  }

  public List<RemoteField> fields(String destination, String object) {
    return ask(destination, (service, http) -> service.fields(object, http));
  }

  private <T> T ask(String id, BiFunction<Destination, Http, T> question) {
    DestinationDefinition destination = engine.definitions().destination(id);
    return engine
        .clients()
        .using(
            destination,
            client -> client.ask(http -> question.apply(destination.service(), http), new Stop()));
  }

  /** Checks a source that need not be saved. */
  public Finding check(SourceDefinition draft) {
    return finding(Kind.SOURCE, draft.id(), () -> checkSource(draft));
  }

  /** Checks a destination that need not be saved. */
  public Finding check(DestinationDefinition draft) {
    return finding(
        Kind.DESTINATION, draft.id(), () -> engine.clients().trying(draft, it -> it.check()));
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
    return finding(
        kind,
        id,
        () ->
            switch (kind) {
              case SOURCE -> checkSource(engine.definitions().source(id));
              case DESTINATION ->
                  engine.clients().using(engine.definitions().destination(id), it -> it.check());
              case CONNECTION -> checkModel(id);
              case ALERT -> "Its definition is valid. No message was sent.";
            });
  }

  private static Finding finding(Kind kind, String id, Supplier<String> check) {
    try {
      return new Finding(kind, id, true, check.get());
    } catch (SyncException e) {
      return new Finding(kind, id, false, String.valueOf(e.getMessage()));
    }
  }

  private static String checkSource(SourceDefinition source) {
    try (Warehouse session = Warehouse.open(source.warehouse())) {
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
              "%,d of them have a NULL or repeated key or match value, and would not be sent.",
              plan.counts().invalid()));
    }
    lines.addAll(plan.notes());
    return String.join(" ", lines);
  }

  private Pipeline open(Pipeline pipeline) {
    return engine.clients().using(pipeline.destination(), it -> it.open(pipeline, new Stop()));
  }

  private DryRun dryRun(Pipeline pipeline, Scope scope) {
    try (Warehouse session = Warehouse.open(pipeline.source().warehouse())) {
      return DryRun.of(session, pipeline, scope, engine.clock().instant());
    }
  }

  private List<Plan.Sample> requests(Pipeline pipeline, List<OwedRow> rows) {
    Redactor redactor =
        new Redactor().add(pipeline.destination().secrets()).add(pipeline.connection().secrets());
    PluginContext run = new PluginContext("plan", engine.clock().instant());
    List<Plan.Sample> samples = new ArrayList<>();
    int size = pipeline.target().batchRows();
    for (int from = 0; from < rows.size(); from += size) {
      List<Change> batch = List.copyOf(rows.subList(from, Math.min(rows.size(), from + size)));
      for (Request request : pipeline.target().preview(batch, run)) {
        samples.add(sample(batch.get(0), request, redactor));
      }
    }
    return samples;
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
