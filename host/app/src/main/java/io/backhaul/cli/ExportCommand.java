package io.backhaul.cli;

import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a run's rows to standard output.")
@SuppressWarnings("NullAway.Init")
final class ExportCommand extends HostCommand {
  @Parameters(paramLabel = "RUN", description = "The run.")
  String id;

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
    host.exports()
        .write(host.runs().get(id), new Exports.Options(format, errors, raw), main().output);
    return ExitCode.COMPLETED;
  }
}
