package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.host.Host;
import java.time.Instant;
import java.util.List;

/** When connections will run. */
final class ScheduleRoutes {
  record Times(List<Instant> next) {}

  private final Host host;

  ScheduleRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        Route.get(
                "/connections/{id}/schedule",
                Rule.onConnection(Role.VIEWER),
                "List a connection's next scheduled times")
            .answers(Times.class, call -> new Times(host.schedules().upcoming(call.id()))),
        Route.post("/schedules/preview", Rule.role(Role.VIEWER), "List a schedule's next times")
            .takes(Schemas.OBJECT)
            .answers(Times.class, call -> new Times(host.schedules().preview(call.body()))));
  }
}
