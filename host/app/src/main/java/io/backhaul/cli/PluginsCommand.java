package io.backhaul.cli;

import io.backhaul.json.Records;
import io.backhaul.plugin.PluginInfo;
import io.backhaul.spi.Json;
import jakarta.json.JsonValue;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plugins",
    description = "List plugins and their state, or disable or enable one.",
    subcommands = {PluginsCommand.Disable.class, PluginsCommand.Enable.class})
final class PluginsCommand extends BackendCommand {
  @Option(names = "--json", description = "Print JSON, as the API does.")
  boolean json;

  abstract static class Switch extends BackendCommand {
    @Parameters(paramLabel = "ID", description = "The plugin's id.")
    String id = "";

    private final boolean enabled;

    Switch(boolean enabled) {
      this.enabled = enabled;
    }

    @Override
    final int run(Backend backend) {
      backend.enablePlugin(id, enabled);
      out().println("plugin " + id + (enabled ? " enabled" : " disabled"));
      return ExitCode.COMPLETED;
    }
  }

  @Command(name = "disable", description = "Disable a plugin on every host. Running runs finish.")
  static final class Disable extends Switch {
    Disable() {
      super(false);
    }
  }

  @Command(name = "enable", description = "Enable a plugin again.")
  static final class Enable extends Switch {
    Enable() {
      super(true);
    }
  }

  @Override
  int run(Backend backend) {
    List<PluginInfo> plugins = backend.plugins();
    if (json) {
      JsonValue items = Records.toJson(plugins);
      out().println(Json.write(Json.object().add("items", items).addNull("next").build()));
    } else {
      Table table = new Table("ID", "VERSION", "STATE", "TYPES", "ERROR");
      for (PluginInfo it : plugins) {
        table.add(
            it.id(),
            it.version(),
            it.state(),
            String.join(", ", it.types()),
            it.error().orElse(""));
      }
      table.print(out());
    }
    return ExitCode.COMPLETED;
  }
}
