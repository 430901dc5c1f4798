package io.backhaul.cli;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "apply", description = "Create or update what a file defines, all or nothing.")
@SuppressWarnings("NullAway.Init")
final class ApplyCommand extends BackendCommand {
  @Parameters(paramLabel = "FILE", description = "YAML of sources, destinations and connections.")
  Path file;

  @Override
  int run(Backend backend) {
    apply(backend, file, out());
    return ExitCode.COMPLETED;
  }
}
