package io.backhaul.cli;

import static java.util.Objects.requireNonNull;

import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import io.backhaul.run.Run;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a run's rows to standard output.")
@SuppressWarnings("NullAway.Init")
final class ExportCommand extends HostCommand {
  @ArgGroup(multiplicity = "1")
  What what;

  static final class What {
    @Parameters(paramLabel = "RUN", description = "The run.")
    @Nullable String run;

    @Option(
        names = "--connection",
        paramLabel = "ID",
        description = "In place of a run: all this connection's errors of the last seven days.")
    @Nullable String connection;
  }

  @Option(names = "--format", paramLabel = "csv|json", description = "Default: csv.")
  Exports.Format format = Exports.Format.CSV;

  @Option(names = "--errors", description = "Only the rejected and invalid rows.")
  boolean errors;

  @Option(
      names = "--raw",
      description = "In CSV, leave text that a spreadsheet would run as a formula as it is.")
  boolean raw;

  @Override
  int run(Host host) {
    if (what.connection != null) {
      audit(host, "rows.exported", what.connection, "errors as " + format);
      host.exports().writeErrors(what.connection, format, raw, main().output);
    } else {
      Run run = host.runs().get(requireNonNull(what.run));
      export(host, run, new Exports.Options(format, errors, raw), main().output);
    }
    return ExitCode.COMPLETED;
  }
}
