package io.backhaul.cli;

import io.backhaul.run.Run;
import io.backhaul.run.Status;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Cancel a run.")
@SuppressWarnings("NullAway.Init")
final class CancelCommand extends BackendCommand {
  @Parameters(paramLabel = "RUN", description = "The run.")
  String id;

  @Override
  int run(Backend backend) {
    Run run = backend.cancel(id);
    RunText.summary(run, backend.errors(run), out());
    if (run.status() != Status.CANCELED) {
      err().println("The run ended before it could be canceled.");
      return ExitCode.FAILED;
    }
    return ExitCode.COMPLETED;
  }
}
