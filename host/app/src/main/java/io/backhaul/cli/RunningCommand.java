package io.backhaul.cli;

import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import io.backhaul.run.Run;
import io.backhaul.run.Trigger;
import io.backhaul.spi.SyncException;
import io.backhaul.sync.Records;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** A command that executes a run in this process. Ctrl-C or SIGTERM cancels the run. */
abstract class RunningCommand extends HostCommand {
  @Option(
      names = "--export",
      paramLabel = "FILE",
      description = "Write the run's rows here: as JSON if the name ends in .json, or else as CSV.")
  @Nullable Path export;

  @Option(names = "--json", description = "Print the run as JSON, on the last line.")
  boolean json;

  abstract Trigger trigger(Host host);

  @Override
  final int run(Host host) {
    if (export != null && (Files.isDirectory(export) || !Files.isWritable(folderOf(export)))) {
      throw new ParameterException(
          spec.commandLine(), "Cannot write " + export + ". Name a file in a writable folder.");
    }
    Run queued = host.runner().reserve(trigger(host));
    Run run;
    try (Signals signals = Signals.handle(() -> host.runner().abandon(queued));
        ProgressDisplay progress =
            new ProgressDisplay(() -> host.runs().get(queued.id()), err(), onTerminal())) {
      run = host.runner().drive(queued);
    }
    RunText.summary(run, host.runs().errors(run.id()).groups(), json ? err() : out());
    run.error().map(RunText::printable).ifPresent(err()::println);
    try {
      if (export != null && (run.error().isEmpty() || run.counts().operations() > 0)) {
        export(host, run, export);
      }
    } finally {
      if (json) {
        out().println(Records.write(run));
      }
    }
    return exitCode(run);
  }

  private static int exitCode(Run run) {
    return switch (run.status()) {
      case COMPLETED, COMPLETED_WITH_ERRORS ->
          run.passed() ? ExitCode.COMPLETED : ExitCode.COMPLETED_WITH_ERRORS;
      case HELD -> ExitCode.HELD;
      default -> ExitCode.FAILED;
    };
  }

  /** The file gets its name only once it is whole. */
  private static void export(Host host, Run run, Path file) {
    boolean json = file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    var options =
        new Exports.Options(json ? Exports.Format.JSON : Exports.Format.CSV, false, false);
    Path part = Path.of(file + ".part");
    try {
      try (OutputStream out = Files.newOutputStream(part)) {
        export(host, run, options, out);
      }
      Files.move(part, file, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new SyncException("Cannot write %s: %s".formatted(file, e), e);
    }
  }

  /** The launcher knows, since Java 17 cannot ask of standard error. */
  private static boolean onTerminal() {
    return Boolean.getBoolean("backhaul.terminal");
  }

  private static Path folderOf(Path file) {
    return file.toAbsolutePath().resolveSibling(".");
  }
}
