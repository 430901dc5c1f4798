package io.backhaul.cli;

import io.backhaul.host.Host;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "Cancel a run.")
@SuppressWarnings("NullAway.Init")
final class CancelCommand extends HostCommand {
  @Parameters(paramLabel = "RUN", description = "The run.")
  String id;

  @Override
  int run(Host host) {
    // An interrupted run has no process to close it, so this one does.
    Run run = host.runner().drive(host.runner().cancel(id));
    RunText.summary(run, host.runs().errors(run.id()).groups(), out());
    if (run.status() != Status.CANCELED) {
      err().println("The run ended before it could be canceled.");
      return ExitCode.FAILED;
    }
    return ExitCode.COMPLETED;
  }
}
