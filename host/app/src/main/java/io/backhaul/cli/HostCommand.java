package io.backhaul.cli;

import io.backhaul.definition.Saved;
import io.backhaul.host.Host;
import io.backhaul.store.Home;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that works on the user's home. List each one in {@link Main}. */
abstract class HostCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init")
  CommandSpec spec;

  /** Returns an {@link ExitCode}. A SyncException is shown as its message alone. */
  abstract int run(Host host);

  @Override
  public final Integer call() {
    Home home = main().openHome();
    try (Host host = Host.open(home, Main.pluginFolders(home), environment(), Clock.systemUTC())) {
      return run(host);
    }
  }

  /** UTF-8, flushed by println. A failed write sets checkError, and fails the command. */
  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  final Map<String, String> environment() {
    return main().environment();
  }

  /** Applies a file of definitions, and reports a line for each. */
  final void apply(Host host, Path file, PrintWriter report) {
    for (Saved saved : host.definitions().apply(file, environment())) {
      report.println(saved.kind().word() + " " + saved.id() + " " + saved.effect().word());
    }
  }

  final Main main() {
    return (Main) spec.root().userObject();
  }
}
