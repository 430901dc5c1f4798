package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import io.javalin.http.BadRequestResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Triggering, following and listing runs. */
final class RunRoutes {
  record RunRequest(boolean full, boolean baseline) {
    Scope scope() {
      if (full && baseline) {
        throw new BadRequestResponse("Ask for 'full' or for 'baseline', not both.");
      }
      return full ? Scope.FULL : baseline ? Scope.BASELINE : Scope.NORMAL;
    }
  }

  private enum Hidden {
    NO_OPERATIONS,
    NO_SUCCESSES
  }

  private static final Parameter<Optional<String>> KEY =
      Parameter.header("Idempotency-Key", 255, "A key that was seen before gets the same run.");
  private static final Parameter<Optional<String>> WITHDRAWN =
      Parameter.header(KEY.name(), 255, "The key that the trigger had.");
  private static final Parameter<Optional<String>> FOR =
      Parameter.line("for", 600, "What asks, such as a task. It is added to 'triggered_by'.");
  private static final Parameter<Long> WAIT =
      Parameter.integer("wait", 0, 3600, 0, "How many seconds to wait for the run to end.");
  private static final Parameter<List<Status>> STATUS =
      Parameter.choices("status", Status.class, "Only runs with one of these.");
  private static final Parameter<List<Hidden>> HIDE =
      Parameter.choices("hide", Hidden.class, "Which runs to leave out.");

  private final Host host;
  private final Waiters waiters;

  RunRoutes(Host host, Waiters waiters) {
    this.host = host;
    this.waiters = waiters;
  }

  List<Route> routes() {
    return List.of(
        Route.post("/connections/{id}/runs", Rule.onConnection(Role.RUNNER), "Trigger a run")
            .with(KEY, FOR)
            .takes(RunRequest.class)
            .status(202)
            .answers(Run.class, this::trigger),
        Route.post(
                "/connections/{id}/withdraw",
                Rule.onConnection(Role.RUNNER),
                "Take back a trigger, and cancel its run unless another trigger shares it")
            .with(WITHDRAWN)
            .status(202)
            .answers(Run.class, this::withdraw),
        Route.get(
                "/connections/{id}/runs",
                Rule.onConnection(Role.VIEWER),
                "List a connection's runs, newest first")
            .with(STATUS, HIDE, Page.LIMIT, Page.CURSOR)
            .lists(Run.class, this::listOfConnection),
        Route.get("/runs", Rule.role(Role.VIEWER), "List runs, newest first")
            .with(STATUS, HIDE, Page.LIMIT, Page.CURSOR)
            .lists(Run.class, call -> list(call, call.caller().grant().connections())),
        Route.get("/runs/{id}", Rule.onRun(Role.VIEWER), "Show a run, or wait for its end")
            .with(WAIT)
            .sends(Map.of(Route.JSON, Schemas.of(Run.class)), this::show),
        Route.post("/runs/{id}/cancel", Rule.onRun(Role.RUNNER), "Cancel a run")
            .status(202)
            .answers(Run.class, call -> shown(call, host.runner().cancel(call.id()))),
        Route.post(
                "/runs/{id}/approve",
                Rule.onRun(Role.EDITOR).withData(),
                "Release a run's held deletes in a new run")
            .with(KEY)
            .status(202)
            .answers(Run.class, call -> start(call, Trigger.approving(call.run(), "api"))));
  }

  private Run trigger(Call call) {
    return start(call, Trigger.of(call.id(), "api", call.body(RunRequest.class).scope()));
  }

  private Run withdraw(Call call) {
    String key =
        call.get(WITHDRAWN).orElseThrow(() -> Parameter.expected(KEY.name(), "the trigger's key"));
    return shown(call, host.runs().withdraw(call.id(), key));
  }

  private Run start(Call call, Trigger trigger) {
    String by = call.caller().name() + call.get(FOR).map(it -> " for " + it).orElse("");
    Run run = host.runner().trigger(trigger.by(by, call.get(KEY)));
    call.http().header("Location", Route.API + "/runs/" + run.id());
    return shown(call, run);
  }

  private void show(Call call) {
    if (call.get(WAIT) == 0 || call.run().status().ended()) {
      call.json(shown(call, call.run()));
      return;
    }
    CompletableFuture<?> over = waiters.await(call.id(), call.get(WAIT));
    call.http()
        .future(() -> over.thenRun(() -> call.json(shown(call, host.runs().get(call.id())))));
  }

  private Page<Run> listOfConnection(Call call) {
    Page<Run> page = list(call, Optional.of(List.of(call.id())));
    if (page.items().isEmpty()) {
      // Refuses an id that nothing has.
      host.definitions().get(Kind.CONNECTION, call.id());
    }
    return page;
  }

  private Page<Run> list(Call call, Optional<List<String>> connections) {
    List<Optional<String>> each =
        connections
            .map(ids -> ids.stream().distinct().map(Optional::of).toList())
            .orElse(List.of(Optional.empty()));
    return Page.of(
            call,
            most ->
                each.stream()
                    .flatMap(id -> host.runs().list(filter(call, id), most).stream())
                    .sorted(Comparator.comparing(Run::id).reversed())
                    .toList(),
            Run::id)
        .map(run -> shown(call, run));
  }

  private static Runs.Filter filter(Call call, Optional<String> connection) {
    return new Runs.Filter(
        connection,
        call.get(STATUS),
        call.get(HIDE).contains(Hidden.NO_OPERATIONS),
        call.get(HIDE).contains(Hidden.NO_SUCCESSES),
        Page.cursor(call, "[a-z0-9]{1,13}"));
  }

  /** An error can quote a row's value or a destination's answer. */
  static Run shown(Call call, Run run) {
    return run.error().isEmpty() || call.caller().seesData(run.source())
        ? run
        : run.withError(
            "The error is hidden, because it may quote data and you lack data access to the source '%s'."
                .formatted(run.source()));
  }
}
