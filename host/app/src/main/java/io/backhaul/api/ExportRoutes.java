package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import io.backhaul.json.Records;
import io.backhaul.run.Run;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Downloads of rows. */
final class ExportRoutes {
  private enum Rows {
    ALL,
    ERRORS
  }

  private static final String CSV = "text/csv; charset=utf-8";
  private static final Map<String, Schemas.Shape> FILES =
      Map.of(
          CSV,
          Schemas.TEXT,
          Route.JSON,
          schemas -> Schemas.typed("array").add("items", Schemas.typed("object")));

  private static final Parameter<Exports.Format> FORMAT =
      Parameter.choice("format", Exports.Format.CSV, "The file's format.");
  private static final Parameter<Rows> ROWS =
      Parameter.choice("rows", Rows.ALL, "Every row, or only the rejected and invalid ones.");
  private static final Parameter<Boolean> RAW =
      Parameter.flag(
          "raw", "In CSV, leave text that a spreadsheet would run as a formula as it is.");

  private final Host host;

  ExportRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/runs/{id}/export", Rule.onRun(Role.EDITOR).withData(), "Download a run's rows")
            .with(FORMAT, ROWS, RAW)
            .audited("rows.exported")
            .sends(FILES, this::exportRun),
        Route.get(
                "/connections/{id}/errors/export",
                Rule.onConnection(Role.EDITOR).withData(),
                "Download a connection's errors of the last seven days")
            .with(FORMAT, RAW)
            .audited("rows.exported")
            .sends(FILES, this::exportErrors));
  }

  private void exportErrors(Call call) {
    download(
        call,
        call.id() + "-errors-" + LocalDate.now(host.clock()),
        out -> host.exports().writeErrors(call.id(), call.get(FORMAT), call.get(RAW), out));
  }

  private void exportRun(Call call) {
    Run run = call.run();
    boolean errors = call.get(ROWS) == Rows.ERRORS;
    var options = new Exports.Options(call.get(FORMAT), errors, call.get(RAW));
    download(
        call,
        run.connection() + "-" + run.id() + (errors ? "-errors" : "-rows"),
        out -> host.exports().write(run, options, out));
  }

  private static void download(Call call, String name, Consumer<OutputStream> writer) {
    Exports.Format format = call.get(FORMAT);
    call.download(
        name + "." + Records.word(format), format == Exports.Format.CSV ? CSV : Route.JSON, writer);
  }
}
