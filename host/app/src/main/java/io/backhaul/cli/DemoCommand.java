package io.backhaul.cli;

import io.backhaul.demo.Demo;
import io.backhaul.run.Run;
import jakarta.json.JsonObject;
import java.io.PrintWriter;
import java.util.List;
import java.util.OptionalInt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = "Sync a sample warehouse to a sample API and a fake HubSpot, and keep serving.")
@SuppressWarnings("NullAway.Init")
final class DemoCommand implements Runnable, Demo.Audience {
  @Spec CommandSpec spec;

  @Option(names = "--once", description = "Exit after the syncs.")
  boolean once;

  @Mixin PortOption port = new PortOption();

  @Override
  public void run() {
    ((Main) spec.root().userObject()).refuseServer(spec.qualifiedName());
    new Demo(Main::pluginFolders, this)
        .run(once ? OptionalInt.empty() : OptionalInt.of(port.number()));
  }

  @Override
  public void say(String text) {
    spec.commandLine().getOut().println(text);
  }

  @Override
  public void show(Run run, List<JsonObject> failures) {
    PrintWriter out = spec.commandLine().getOut();
    RunText.outcome(run, out);
    for (JsonObject row : failures) {
      out.printf(
          "    %-8s  %-6s  %s%n",
          row.getString("status"),
          row.getString("primary_key", "no key"),
          row.getString("error_reason"));
    }
  }
}
