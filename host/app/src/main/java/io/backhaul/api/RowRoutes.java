package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.explain.Breakdown;
import io.backhaul.explain.KeyEvent;
import io.backhaul.explain.RowDetail;
import io.backhaul.explain.RowSummary;
import io.backhaul.host.Host;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.RunLog;
import java.util.List;
import java.util.Optional;

/** What happened to a run's rows. */
final class RowRoutes {
  private enum Source {
    LIVE,
    SKIP
  }

  private static final String NO_CODE = "none";

  private static final Parameter<Optional<RowStatus>> STATUS =
      Parameter.optionalChoice("status", RowStatus.class, "Only rows with this status.");
  private static final Parameter<Optional<String>> KEY =
      Parameter.text("key", "A primary key, whole. A composite one is a JSON array of strings.");
  private static final Parameter<String> REQUIRED_KEY =
      Parameter.requiredText("key", KEY.description());
  private static final Parameter<Optional<String>> CODE =
      Parameter.text("code", "Only failures with this code; 'none' for those that have no code.");
  private static final Parameter<Optional<String>> POSITION =
      Parameter.text("position", "A row's position in the run, in place of its key.");
  private static final Parameter<Source> SOURCE =
      Parameter.choice("source", Source.LIVE, "Whether to read the row from the model.");
  private static final String POSITIONS = "[0-9]{1,9}";

  private final Host host;

  RowRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    Rule rowsOfRun = Rule.onRun(Role.VIEWER).withData();
    return List.of(
        Route.get(
                "/runs/{id}/errors",
                Rule.onRun(Role.VIEWER),
                "Count a run's errors by code and cause")
            .answers(
                Breakdown.class,
                call -> host.explanations().breakdown(call.run(), call.seesData())),
        Route.get("/runs/{id}/rows", rowsOfRun, "List a run's rows")
            .with(STATUS, KEY, CODE, Page.LIMIT, Page.CURSOR)
            .audited("rows.viewed")
            .lists(RowSummary.class, this::rows),
        Route.get(
                "/runs/{id}/row", rowsOfRun, "Show one row, with its exchanges and its source row")
            .with(KEY, POSITION, SOURCE)
            .audited("rows.viewed")
            .answers(RowDetail.class, this::row),
        Route.get(
                "/connections/{id}/history",
                Rule.onConnection(Role.VIEWER).withData(),
                "List what each run did about a key, newest first")
            .with(REQUIRED_KEY, Page.LIMIT, Page.CURSOR)
            .audited("rows.viewed")
            .lists(KeyEvent.class, this::history));
  }

  private Page<RowSummary> rows(Call call) {
    RunLog.Filter filter =
        new RunLog.Filter(
            call.get(STATUS),
            call.get(KEY),
            call.get(CODE)
                .filter(code -> !code.isEmpty())
                .map(code -> code.equals(NO_CODE) ? "" : code),
            Page.cursor(call, POSITIONS).map(Integer::valueOf).orElse(0));
    return Page.of(
        call,
        most -> host.explanations().rows(call.run(), filter, most),
        row -> Integer.toString(row.position() + 1));
  }

  private RowDetail row(Call call) {
    Optional<String> position = call.get(POSITION);
    if (position.map(it -> !it.matches(POSITIONS)).orElse(call.get(KEY).isEmpty())) {
      throw Parameter.expected(KEY.name(), "a key, or else a whole number as 'position',");
    }
    return host.explanations()
        .row(
            call.run(),
            call.get(KEY),
            position.map(Integer::valueOf),
            call.get(SOURCE) == Source.LIVE);
  }

  private Page<KeyEvent> history(Call call) {
    Optional<Long> before = Page.cursor(call, "[0-9]{1,18}").map(Long::valueOf);
    return Page.of(
        call,
        most -> host.explanations().history(call.id(), call.get(REQUIRED_KEY), before, most),
        KeyEvent::cursor);
  }
}
