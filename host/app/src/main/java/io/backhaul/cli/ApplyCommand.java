package io.backhaul.cli;

import io.backhaul.host.Host;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "apply", description = "Create or update what a file defines, all or nothing.")
@SuppressWarnings("NullAway.Init")
final class ApplyCommand extends HostCommand {
  @Parameters(paramLabel = "FILE", description = "YAML of sources, destinations and connections.")
  Path file;

  @Override
  int run(Host host) {
    apply(host, file, out());
    return ExitCode.COMPLETED;
  }
}
