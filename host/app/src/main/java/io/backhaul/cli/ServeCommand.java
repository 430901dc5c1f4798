package io.backhaul.cli;

import io.backhaul.api.Server;
import io.backhaul.host.Host;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve the API, and execute the runs that it triggers.")
final class ServeCommand extends HostCommand {
  @Mixin PortOption port = new PortOption();

  @Option(names = "--bind", paramLabel = "ADDRESS", description = "Default: 127.0.0.1.")
  String bind = "127.0.0.1";

  @Override
  int run(Host host) {
    Logs.showRuns();
    CompletableFuture<Integer> stopped = new CompletableFuture<>();
    try (Signals signals = Signals.handle(() -> stopped.complete(ExitCode.COMPLETED));
        Server server = Server.start(host, environment(), bind, port.number(), out()::println)) {
      return stopped.join();
    }
  }
}
