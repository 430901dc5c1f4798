package io.backhaul.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Print definitions as YAML, with secrets masked.")
final class GetCommand extends BackendCommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "Default: every definition.")
  @Nullable String id;

  @Override
  int run(Backend backend) {
    out().print(backend.definitions(Optional.ofNullable(id)));
    return ExitCode.COMPLETED;
  }
}
