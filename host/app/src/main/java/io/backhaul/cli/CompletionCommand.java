package io.backhaul.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Print a script that completes commands in bash.")
final class CompletionCommand extends Subcommand {
  @Override
  public Integer call() {
    out().print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    return ExitCode.COMPLETED;
  }
}
