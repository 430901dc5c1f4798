package io.backhaul.cli;

import io.backhaul.definition.DefinitionFile;
import io.backhaul.definition.Saved;
import java.io.PrintWriter;
import java.nio.file.Path;

/** A command that works alike on a home and on a remote host. */
abstract class BackendCommand extends Subcommand {
  /** Returns an {@link ExitCode}. A SyncException is shown as its message alone. */
  abstract int run(Backend backend);

  @Override
  public final Integer call() {
    try (Backend backend = main().openBackend(err())) {
      return run(backend);
    }
  }

  /** Applies a file of definitions, and reports a line for each. */
  final void apply(Backend backend, Path file, PrintWriter report) {
    for (Saved saved : backend.apply(DefinitionFile.read(file, environment()))) {
      report.println(saved.kind().word() + " " + saved.id() + " " + saved.effect().word());
    }
  }
}
