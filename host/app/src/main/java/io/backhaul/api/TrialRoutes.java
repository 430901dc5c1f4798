package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import io.backhaul.run.Plan;
import io.backhaul.run.Trials;
import io.backhaul.warehouse.Ledger;
import java.util.ArrayList;
import java.util.List;

/** Trying definitions out, and resetting a connection. */
final class TrialRoutes {
  record Check(boolean ok, List<Trials.Finding> findings) {}

  /** What the destination was still owed when the state was forgotten. */
  record Reset(long owedUpserts, long owedDeletes) {}

  private final Host host;

  TrialRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    Rule editor = Rule.onConnection(Role.EDITOR).withData();
    return List.of(
        Route.post(
                "/connections/{id}/plan",
                Rule.onConnection(Role.RUNNER).withData(),
                "Show the counts and sample requests of the next run")
            .takes(RunRoutes.RunRequest.class)
            .audited("rows.previewed")
            .answers(
                Plan.class,
                call ->
                    host.trials().plan(call.id(), call.body(RunRoutes.RunRequest.class).scope())),
        check(Kind.CONNECTION, editor),
        check(Kind.SOURCE, Rule.role(Role.ADMIN)),
        check(Kind.DESTINATION, Rule.role(Role.ADMIN)),
        Route.post("/connections/{id}/reset", editor, "Forget a connection's state")
            .audited("connection.reset")
            .answers(Reset.class, this::reset));
  }

  private Route check(Kind kind, Rule rule) {
    return Route.post("/" + kind.plural() + "/{id}/check", rule, "Try a " + kind.word() + " out")
        .answers(
            Check.class,
            call -> {
              List<Trials.Finding> findings = new ArrayList<>();
              return new Check(host.trials().check(kind, call.id(), findings::add), findings);
            });
  }

  private Reset reset(Call call) {
    List<Ledger.Owed> found = new ArrayList<>();
    host.states().reset(call.id(), found::add);
    return new Reset(found.get(0).upserts(), found.get(0).deletes());
  }
}
