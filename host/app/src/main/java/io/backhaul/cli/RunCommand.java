package io.backhaul.cli;

import io.backhaul.run.Run;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a connection, in this process or on --server, and wait.")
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
  void prepare(Backend backend) {
    if (file != null) {
      apply(backend, file, remarks());
    }
  }

  @Override
  Run start(Backend backend) {
    return backend.start(connection, options.scope());
  }
}
