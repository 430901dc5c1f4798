package io.backhaul.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Each view of the web UI, about a run with a tenth of its rows rejected. */
final class Views implements Scenario {
  /**
   * @param data a selector of something that only the view's data puts on the page
   */
  private record View(String name, String path, String data) {}

  private static final String CONNECTION = "/connections/" + Lab.CONNECTION;
  private static final String EDIT = CONNECTION + "/edit?step=";
  private static final List<View> VIEWS =
      List.of(
          new View("Connections", "/", ".row-link"),
          new View("A connection's runs", CONNECTION + "/runs", ".row-link"),
          new View("A connection's settings", CONNECTION + "/settings", "dl.outline"),
          new View("Run: summary", "/runs/RUN", ".codes"),
          new View("Run: successful rows", "/runs/RUN?tab=succeeded", ".row-link.mono"),
          new View("Run: rejected rows", "/runs/RUN?tab=rejected", ".row-link.mono"),
          new View("Run: invalid rows", "/runs/RUN?tab=invalid", ".empty"),
          new View("A successful row", "/runs/RUN/row?key=550", ".row-link"),
          new View("A rejected row", "/runs/RUN/row?key=505", ".error .quote"),
          new View("New connection", "/new-connection", ".steps"),
          new View("Edit: model", EDIT + "model", ".sample"),
          new View("Edit: destination", EDIT + "destination", "[aria-label=Target]"),
          new View("Edit: mapping", EDIT + "mapping", "[aria-label=Payload] pre"),
          new View("Edit: schedule", EDIT + "schedule", "[aria-label='When to run']"),
          new View("Edit: review, with a dry run", EDIT + "review", "[aria-label='Dry run'] .body"),
          new View("Sources", "/sources", ".row-link"),
          new View("A source", "/sources/warehouse", ".fields"),
          new View("Destinations", "/destinations", ".row-link"),
          new View("A destination", "/destinations/sink", ".fields"),
          new View("Plugins", "/plugins", "tbody tr"),
          new View("Access: users", "/access/users", ".card .empty"),
          new View("Access: tokens", "/access/tokens", ".card :is(.empty, tbody tr)"),
          new View("Access: audit trail", "/access/audit", "tbody tr"));

  @Override
  public void run(Lab lab) throws Exception {
    Optional<Path> program = Programs.find("chromium");
    if (program.isEmpty()) {
      lab.report().state("Views were skipped: there is no 'chromium' on the PATH.");
      return;
    }
    Customers.create(lab.warehouse(), "viewed", 1000);
    try (Chromium chromium = new Chromium(program.get(), lab.backhaul())) {
      lab.report().state(chromium.describe());
      // The first pass warms the server's code and the browser's cache.
      String small = RejectedRows.sync(lab, "viewed");
      time(lab, chromium, small, 1);
      Map<View, Timings> plain = time(lab, chromium, small, lab.repeat());
      time(lab, chromium, RejectedRows.sync(lab, "customers"), lab.repeat())
          .forEach(
              (view, large) ->
                  lab.report().compareView(view.name(), large, requireNonNull(plain.get(view))));
    }
  }

  private static Map<View, Timings> time(Lab lab, Chromium chromium, String run, int repeat)
      throws Exception {
    lab.warehouse().settle();
    Map<View, Timings> all = new LinkedHashMap<>();
    for (View view : VIEWS) {
      Timings timings = new Timings();
      for (int round = 0; round < repeat; round++) {
        timings.add(chromium.secondsToShow(view.path().replace("RUN", run), view.data()));
      }
      all.put(view, timings);
    }
    return all;
  }
}
