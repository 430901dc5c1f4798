package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.host.Host;
import io.backhaul.monitor.Metrics;
import io.backhaul.plugin.PluginInfo;
import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;

/** What the host says of itself. */
final class HostRoutes {
  record Health(String status) {}

  private final Host host;

  HostRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        new Route.Draft(HandlerType.GET, "/health", Rule.PUBLIC, "Tell whether the server is up")
            .answers(Health.class, call -> new Health("ok")),
        new Route.Draft(
                HandlerType.GET, "/metrics", Rule.role(Role.VIEWER), "Show metrics for Prometheus")
            .sends(
                Map.of(Metrics.MEDIA_TYPE, Schemas.TEXT),
                call -> call.send(Metrics.MEDIA_TYPE, host.metrics().scrape(call.caller()))),
        Route.get("/plugins", Rule.role(Role.VIEWER), "List plugins and their state")
            .lists(PluginInfo.class, call -> Page.whole(host.plugins().list())),
        Route.post("/plugins/{id}/disable", Rule.role(Role.ADMIN), "Disable a plugin on every host")
            .does(call -> host.plugins().setEnabled(call.caller(), call.id(), false)),
        Route.post("/plugins/{id}/enable", Rule.role(Role.ADMIN), "Enable a plugin again")
            .does(call -> host.plugins().setEnabled(call.caller(), call.id(), true)));
  }
}
