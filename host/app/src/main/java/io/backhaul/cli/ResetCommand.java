package io.backhaul.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "reset",
    description = "Forget a connection's state, so that its next run sends every row.")
@SuppressWarnings("NullAway.Init")
final class ResetCommand extends BackendCommand {
  @Parameters(paramLabel = "ID", description = "The connection.")
  String connection;

  @Override
  int run(Backend backend) {
    backend.reset(
        connection,
        owed ->
            out()
                .printf(
                    "Still owed to the destination: %s inserts and updates, %s deletes.%n",
                    RunText.number(owed.upserts()), RunText.number(owed.deletes())));

    out()
        .printf(
            "Connection %s is reset. Its next run sends every row, and deletes nothing.%n",
            connection);
    return ExitCode.COMPLETED;
  }
}
