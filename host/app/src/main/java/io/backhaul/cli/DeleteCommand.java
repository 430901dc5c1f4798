package io.backhaul.cli;

import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Remove one definition, and a connection's state with it.")
@SuppressWarnings("NullAway.Init")
final class DeleteCommand extends HostCommand {
  @Parameters(index = "0", paramLabel = "KIND", description = "source, destination or connection.")
  Kind kind;

  @Parameters(index = "1", paramLabel = "ID", description = "Its id.")
  String id;

  @Override
  int run(Host host) {
    if (kind == Kind.CONNECTION) {
      host.states().delete(id).ifPresent(err()::println);
    } else {
      host.definitions().delete(kind, id);
    }
    out().println(kind.word() + " " + id + " deleted");
    return ExitCode.COMPLETED;
  }
}
