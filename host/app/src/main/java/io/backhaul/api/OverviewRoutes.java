package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import io.backhaul.plugin.TypeName;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.run.Status;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How connections are doing, from the store alone. */
final class OverviewRoutes {
  private static final int RECENT_RUNS = 20;

  /**
   * One connection.
   *
   * @param disabled the parts that pause its pipeline
   * @param lacking a sentence for each plugin that it needs and this host has not loaded
   * @param after the connection that it runs after, if that is its schedule
   * @param runs its latest, newest first
   */
  record Overview(
      String id,
      String source,
      String destination,
      List<Part> disabled,
      List<String> lacking,
      Optional<Instant> nextRun,
      Optional<String> after,
      List<RecentRun> runs) {}

  record Part(Kind kind, String id) {}

  record RecentRun(String id, Status status, Instant queuedAt, Counts counts, long held) {
    static RecentRun of(Run run) {
      return new RecentRun(run.id(), run.status(), run.queuedAt(), run.counts(), run.held());
    }
  }

  private interface Lookup {
    JsonObject definition(Kind kind, String id);
  }

  private final Host host;

  OverviewRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/overview", Rule.role(Role.VIEWER), "List connections with their recent runs")
            .lists(Overview.class, this::all),
        Route.get(
                "/connections/{id}/overview",
                Rule.onConnection(Role.VIEWER),
                "Show a connection's recent runs, and what pauses it")
            .answers(Overview.class, call -> of(call.id(), host.definitions()::get)));
  }

  private Page<Overview> all(Call call) {
    JsonObject connections = host.definitions().list(Kind.CONNECTION);
    Map<Part, JsonObject> shared = new HashMap<>();
    Lookup lookup =
        (kind, id) ->
            kind == Kind.CONNECTION
                ? connections.getJsonObject(id)
                : shared.computeIfAbsent(
                    new Part(kind, id), part -> host.definitions().get(kind, id));
    return Page.whole(
        connections.keySet().stream()
            .filter(call.caller()::seesConnection)
            .map(id -> of(id, lookup))
            .toList());
  }

  private Overview of(String id, Lookup lookup) {
    JsonObject connection = lookup.definition(Kind.CONNECTION, id);
    String source = connection.getString("source").strip();
    String destination = connection.getString("destination").strip();
    List<Part> disabled =
        Stream.of(
                new Part(Kind.CONNECTION, id),
                new Part(Kind.SOURCE, source),
                new Part(Kind.DESTINATION, destination))
            .filter(it -> JsonValue.FALSE.equals(lookup.definition(it.kind, it.id).get("enabled")))
            .toList();
    return new Overview(
        id,
        source,
        destination,
        disabled,
        Stream.of(type(Kind.SOURCE, source, lookup), type(Kind.DESTINATION, destination, lookup))
            .filter(type -> !host.plugins().give(type))
            .map(host.plugins()::lack)
            .toList(),
        disabled.isEmpty() ? host.schedules().due(id) : Optional.empty(),
        Optional.ofNullable(connection.get("schedule"))
            .map(
                it -> it instanceof JsonObject schedule ? schedule.getString("after", null) : null),
        host.runs().list(Runs.Filter.of(Optional.of(id)), RECENT_RUNS).stream()
            .map(RecentRun::of)
            .toList());
  }

  private static TypeName type(Kind kind, String id, Lookup lookup) {
    return new TypeName(kind.word(), lookup.definition(kind, id).getString("type"));
  }
}
