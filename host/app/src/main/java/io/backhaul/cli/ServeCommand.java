package io.backhaul.cli;

import io.backhaul.api.Server;
import io.backhaul.host.Host;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(name = "serve", description = "Serve the API, and execute the runs that it triggers.")
final class ServeCommand extends HostCommand {
  @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: 8470.")
  int port = 8470;

  @Option(names = "--bind", paramLabel = "ADDRESS", description = "Default: 127.0.0.1.")
  String bind = "127.0.0.1";

  @Override
  int run(Host host) {
    if (port < 0 || port > 65_535) {
      throw new ParameterException(spec.commandLine(), "Expected a --port from 0 to 65535.");
    }
    CompletableFuture<Integer> stopped = new CompletableFuture<>();
    try (Signals signals = Signals.handle(() -> stopped.complete(ExitCode.COMPLETED));
        Server server = Server.start(host, environment(), bind, port, out()::println)) {
      return stopped.join();
    }
  }
}
