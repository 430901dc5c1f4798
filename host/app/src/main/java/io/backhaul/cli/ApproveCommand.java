package io.backhaul.cli;

import io.backhaul.run.Run;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "approve", description = "Run again, with a run's held deletes released.")
@SuppressWarnings("NullAway.Init")
final class ApproveCommand extends RunningCommand {
  @Parameters(paramLabel = "RUN", description = "The held run.")
  String run;

  @Override
  Run start(Backend backend) {
    return backend.approve(run);
  }
}
