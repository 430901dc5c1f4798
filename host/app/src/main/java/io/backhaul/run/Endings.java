package io.backhaul.run;

import io.backhaul.definition.AlertDefinition;
import io.backhaul.definition.AlertDefinition.Event;
import io.backhaul.definition.Definitions;
import io.backhaul.definition.Outbox;
import io.backhaul.definition.Timetable;
import io.backhaul.spi.SyncException;
import java.util.List;
import org.jooq.DSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What follows from a run's end, in the transaction that ends it. */
final class Endings {
  private static final Logger LOG = LoggerFactory.getLogger(Endings.class);

  private final List<AlertDefinition> alerts;

  /** Reads the alerts, so that the transaction need not. */
  Endings(Definitions definitions) {
    alerts = readable(definitions);
  }

  void record(DSLContext sql, Run run) {
    new Totals(sql).add(run);
    if (run.passed()) {
      new Timetable(sql).passed(run.connection(), run.id());
    }
    if (run.status() != Status.CANCELED) {
      alerts.stream()
          .filter(alert -> alert.watches(run.connection()))
          .forEach(alert -> new Outbox(sql).note(alert, run.connection(), run.id(), event(run)));
    }
  }

  private static Event event(Run run) {
    return switch (run.status()) {
      case FAILED -> Event.FAILED;
      case HELD -> Event.HELD;
      default -> run.passed() ? Event.RECOVERED : Event.REJECTED;
    };
  }

  /** A run must be able to fail even for want of the key that its alerts are encrypted with. */
  private static List<AlertDefinition> readable(Definitions definitions) {
    try {
      return definitions.alerts();
    } catch (SyncException e) {
      LOG.warn("No alert is sent for this run: {}", e.getMessage());
      return List.of();
    }
  }
}
