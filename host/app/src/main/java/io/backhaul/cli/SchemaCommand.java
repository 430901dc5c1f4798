package io.backhaul.cli;

import io.backhaul.host.Host;
import io.backhaul.setup.Types;
import io.backhaul.setup.YamlSchema;
import io.backhaul.spi.Json;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    description = "Print a JSON Schema of the YAML file, with the types of added plugins.")
final class SchemaCommand extends HostCommand {
  @Override
  int run(Host host) {
    out().println(Json.write(YamlSchema.of(Types.of(host.plugins()))));
    return ExitCode.COMPLETED;
  }
}
