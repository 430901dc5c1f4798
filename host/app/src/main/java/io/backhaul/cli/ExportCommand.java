package io.backhaul.cli;

import static java.util.Objects.requireNonNull;

import io.backhaul.export.Exports;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a run's rows to standard output.")
@SuppressWarnings("NullAway.Init")
final class ExportCommand extends BackendCommand {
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
  int run(Backend backend) {
    var options = new Exports.Options(format, errors, raw);
    if (what.connection != null) {
      backend.exportErrors(what.connection, options, main().output);
    } else {
      backend.export(requireNonNull(what.run), options, main().output);
    }
    return ExitCode.COMPLETED;
  }
}
