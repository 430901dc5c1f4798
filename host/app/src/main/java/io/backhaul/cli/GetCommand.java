package io.backhaul.cli;

import io.backhaul.host.Host;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Print definitions as YAML, with secrets masked.")
final class GetCommand extends HostCommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "Default: every definition.")
  @Nullable String id;

  @Override
  int run(Host host) {
    out().print(id == null ? host.definitions().yaml() : host.definitions().yaml(id));
    return ExitCode.COMPLETED;
  }
}
