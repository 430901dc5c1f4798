package io.backhaul.cli;

import io.backhaul.host.Host;
import io.backhaul.run.Trigger;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a connection in this process.")
@SuppressWarnings("NullAway.Init")
final class RunCommand extends RunningCommand {
  @Parameters(paramLabel = "ID", description = "The connection.")
  String connection;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Apply this file first.")
  @Nullable Path file;

  @ArgGroup ScopeOptions options = new ScopeOptions();

  @Override
  Trigger trigger(Host host) {
    if (file != null) {
      apply(host, file, err());
    }
    return Trigger.of(connection, "cli", options.scope());
  }
}
