package io.backhaul.cli;

import io.backhaul.definition.Kind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Remove one definition, and a connection's state with it.")
@SuppressWarnings("NullAway.Init")
final class DeleteCommand extends BackendCommand {
  @Parameters(
      index = "0",
      paramLabel = "KIND",
      description = "source, destination, connection or alert.")
  Kind kind;

  @Parameters(index = "1", paramLabel = "ID", description = "Its id.")
  String id;

  @Override
  int run(Backend backend) {
    backend.delete(kind, id).ifPresent(err()::println);
    out().println(kind.word() + " " + id + " deleted");
    return ExitCode.COMPLETED;
  }
}
