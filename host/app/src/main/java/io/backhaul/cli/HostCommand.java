package io.backhaul.cli;

import io.backhaul.access.Caller;
import io.backhaul.definition.Saved;
import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import io.backhaul.run.Run;
import io.backhaul.store.Home;
import java.io.OutputStream;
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

  static void audit(Host host, String action, String target, String detail) {
    host.audit().record(Caller.commandLine(), action, target, detail);
  }

  /** Audited first, since even an export that fails may have shown rows. */
  static void export(Host host, Run run, Exports.Options options, OutputStream out) {
    String rows = options.errorsOnly() ? "errors" : "all rows";
    audit(host, "rows.exported", run.id(), rows + " as " + options.format());
    host.exports().write(run, options, out);
  }

  final Main main() {
    return (Main) spec.root().userObject();
  }
}
