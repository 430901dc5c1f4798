package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.access.Role;
import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import io.backhaul.json.Records;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.run.RunSearch;
import io.backhaul.run.Trigger;
import io.backhaul.run.Verdict;
import io.backhaul.spi.Json;
import io.backhaul.sync.Scope;
import io.javalin.http.HandlerType;
import io.javalin.http.NotFoundResponse;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** RudderStack's Reverse ETL API, in its own spelling, for the clients that were written for it. */
final class RudderStackRoutes {
  private enum SyncType {
    INCREMENTAL,
    FULL
  }

  private static final String SYNC_TYPE = "syncType";
  private static final Schemas.Shape START =
      schemas ->
          Schemas.typed("object")
              .add("properties", Json.object().add(SYNC_TYPE, Schemas.words(SyncType.class)));
  private static final Map<String, Schemas.Shape> OBJECT = Map.of(Route.JSON, Schemas.OBJECT);

  private static final Parameter<Optional<Verdict>> STATUS =
      Parameter.optionalChoice("status", Verdict.class, "Only syncs with this one.");
  private static final Parameter<Optional<Instant>> AFTER =
      Parameter.time("started_after", "Only syncs that started later.");
  private static final Parameter<Optional<Instant>> BEFORE =
      Parameter.time("started_before", "Only syncs that started earlier.");
  private static final Parameter<Long> PER_PAGE =
      Parameter.integer("per_page", 1, 1000, 100, "The most syncs on a page.");
  private static final Parameter<Long> PAGE =
      Parameter.integer("page", 1, Integer.MAX_VALUE, 1, "Which page to give.");

  private final Host host;

  RudderStackRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        route(HandlerType.POST, "/start", Role.RUNNER, "Trigger a run")
            .takes(START)
            .sends(OBJECT, this::start),
        route(HandlerType.GET, "/syncs/{sync}", Role.VIEWER, "Show a run")
            .sends(OBJECT, this::show),
        route(HandlerType.GET, "/syncs", Role.VIEWER, "List runs, newest first")
            .with(STATUS, AFTER, BEFORE, PER_PAGE, PAGE)
            .sends(OBJECT, this::list),
        route(HandlerType.POST, "/stop", Role.RUNNER, "Cancel every unfinished run")
            .does(this::stop));
  }

  private static Route.Draft route(HandlerType method, String path, Role role, String summary) {
    return new Route.Draft(
        method,
        "/v2/retl-connections/{id}" + path,
        Rule.onConnection(role),
        summary + ", for RudderStack's clients");
  }

  private void start(Call call) {
    JsonObject body = call.body();
    Input.refuseUnknown("key", body.keySet(), List.of(SYNC_TYPE));
    boolean full =
        !body.getOrDefault(SYNC_TYPE, JsonValue.NULL).equals(JsonValue.NULL)
            && Parameter.constant(SYNC_TYPE, body.getString(SYNC_TYPE, ""), SyncType.class)
                == SyncType.FULL;
    Trigger trigger = Trigger.of(call.id(), "api", full ? Scope.FULL : Scope.NORMAL);
    Run run = host.runner().trigger(trigger.by(call.caller().name(), Optional.empty()));
    call.json(Map.of("syncId", run.id()));
  }

  private void show(Call call) {
    Run run =
        host.runs()
            .find(call.http().pathParam("sync"))
            .filter(it -> it.connection().equals(call.id()))
            .orElseThrow(() -> new NotFoundResponse("This connection has no sync of that id."));
    call.json(sync(call, run));
  }

  private void list(Call call) {
    RunSearch search =
        new RunSearch(connection(call), call.get(STATUS), call.get(AFTER), call.get(BEFORE));
    long size = call.get(PER_PAGE);
    long page = call.get(PAGE);
    List<Run> runs = search.fetch(host.store(), (page - 1) * size, size);
    int total = search.count(host.store());
    JsonObjectBuilder paging = Json.object().add("total", total);
    if (page * size < total) {
      paging.add("next", withPage(call, page + 1));
    }
    call.json(
        Json.object()
            .add("syncs", Records.toJson(runs.stream().map(run -> sync(call, run)).toList()))
            .add("paging", paging)
            .build());
  }

  /** Newest first, so that a waiting run does not start when the one before it stops. */
  private void stop(Call call) {
    new RunSearch(
            connection(call), Optional.of(Verdict.RUNNING), Optional.empty(), Optional.empty())
        .fetch(host.store(), 0, Integer.MAX_VALUE)
        .forEach(run -> host.runner().cancel(run.id()));
  }

  /** Refuses an id that nothing has. */
  private String connection(Call call) {
    host.definitions().get(Kind.CONNECTION, call.id());
    return call.id();
  }

  private static String withPage(Call call, long page) {
    StringJoiner address = new StringJoiner("&", call.http().path() + "?", "");
    Input.query(call.http().queryString())
        .forEach(
            (name, values) -> {
              if (!name.equals(PAGE.name())) {
                address.add(name + "=" + URLEncoder.encode(values.get(0), UTF_8));
              }
            });
    return address.add(PAGE.name() + "=" + page).toString();
  }

  private static JsonObject sync(Call call, Run run) {
    Counts counts = run.counts();
    Verdict verdict = Verdict.of(run);
    JsonObjectBuilder sync =
        Json.object()
            .add("id", run.id())
            .add("status", Records.word(verdict))
            .add("startedAt", run.startedAt().orElse(run.queuedAt()).toString())
            .add("finishedAt", Records.toJson(run.finishedAt()))
            .addNull("error")
            .add(
                "metrics",
                total(counts.queried())
                    .add("changed", total(counts.logged()))
                    .add("succeeded", total(counts.succeeded()))
                    .add("failed", total(counts.failed())));
    if (verdict == Verdict.FAILED) {
      sync.add("error", reason(RunRoutes.shown(call, run)));
    }
    return sync.build();
  }

  private static JsonObjectBuilder total(long rows) {
    return Json.object().add("total", rows);
  }

  private static String reason(Run run) {
    return switch (run.status()) {
      case CANCELED -> "The run was canceled.";
      case HELD ->
          "Deletes wait for approval: %d. 'backhaul approve %s' sends them."
              .formatted(run.held(), run.id());
      case COMPLETED_WITH_ERRORS ->
          "More rows failed than 'max_rejected' allows: %d. 'backhaul export %s --errors' lists them."
              .formatted(run.counts().failed(), run.id());
      default -> run.error().orElse("The run failed.");
    };
  }
}
