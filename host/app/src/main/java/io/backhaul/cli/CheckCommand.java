package io.backhaul.cli;

import io.backhaul.run.Trials;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Try credentials, model, key, mapping and permissions. Sends no row.")
@SuppressWarnings("NullAway.Init")
final class CheckCommand extends BackendCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "ID",
      description = "A connection, source or destination. Default: all.")
  @Nullable String id;

  private boolean printed;

  @Override
  int run(Backend backend) {
    boolean ok = backend.check(Optional.ofNullable(id), this::print);
    if (!printed) {
      out().println("Nothing is defined yet. Add definitions with 'backhaul apply FILE'.");
    }
    return ok ? ExitCode.COMPLETED : ExitCode.FAILED;
  }

  private void print(Trials.Finding finding) {
    printed = true;
    (finding.ok() ? out() : err())
        .printf(
            "%s %s %s: %s%n",
            finding.ok() ? "ok    " : "FAILED",
            finding.kind().word(),
            finding.id(),
            RunText.printable(finding.message()));
  }
}
