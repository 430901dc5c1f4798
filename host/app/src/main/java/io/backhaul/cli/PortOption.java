package io.backhaul.cli;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Where a command serves the API. */
@SuppressWarnings("NullAway.Init")
final class PortOption {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: 8470.")
  int port = 8470;

  int number() {
    if (port < 0 || port > 65_535) {
      throw new ParameterException(spec.commandLine(), "Expected a --port from 0 to 65535.");
    }
    return port;
  }
}
