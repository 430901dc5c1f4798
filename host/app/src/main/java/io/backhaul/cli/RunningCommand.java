package io.backhaul.cli;

import static java.util.Objects.requireNonNull;

import io.backhaul.export.Exports;
import io.backhaul.json.Records;
import io.backhaul.run.Run;
import io.backhaul.spi.SyncException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** A command that starts a run and sees it to its end. Ctrl-C or SIGTERM cancels the run. */
abstract class RunningCommand extends BackendCommand {
  @Option(
      names = "--export",
      paramLabel = "FILE",
      description = "Write the run's rows here: as JSON if the name ends in .json, or else as CSV.")
  @Nullable Path export;

  @Option(names = "--json", description = "Print the run as JSON, on the last line.")
  boolean json;

  void prepare(Backend backend) {}

  abstract Run start(Backend backend);

  @Override
  final int run(Backend backend) {
    if (export != null && (Files.isDirectory(export) || !Files.isWritable(folderOf(export)))) {
      throw new ParameterException(
          spec.commandLine(), "Cannot write " + export + ". Name a file in a writable folder.");
    }
    prepare(backend);
    Run run = complete(backend);
    RunText.summary(run, backend.errors(run), json ? remarks() : out());
    run.error().map(RunText::printable).ifPresent((json ? remarks() : err())::println);
    try {
      if (export != null && (run.error().isEmpty() || run.counts().operations() > 0)) {
        export(backend, run, export);
      }
    } finally {
      if (json) {
        out().println(Records.write(run));
      }
    }
    return exitCode(run);
  }

  /** For people, so left out where standard error is a JSON log. */
  final PrintWriter remarks() {
    return Logs.json(environment()) ? new PrintWriter(Writer.nullWriter()) : err();
  }

  /** Listens for a signal before the run is queued, so that none can leave it behind. */
  private Run complete(Backend backend) {
    CompletableFuture<Run> started = new CompletableFuture<>();
    try (Signals signals =
        Signals.handle(
            () -> started.thenAccept(backend::abandon).exceptionally(this::notCanceled))) {
      Run queued = start(backend);
      started.complete(queued);
      try (ProgressDisplay progress =
          new ProgressDisplay(() -> backend.latest(queued), remarks(), onTerminal())) {
        return backend.finish(queued);
      }
    }
  }

  private @Nullable Void notCanceled(Throwable failure) {
    err().println("The run was not canceled. " + requireNonNull(failure.getCause()).getMessage());
    return null;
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
  private static void export(Backend backend, Run run, Path file) {
    boolean json = file.toString().toLowerCase(Locale.ROOT).endsWith(".json");
    var options =
        new Exports.Options(json ? Exports.Format.JSON : Exports.Format.CSV, false, false);
    Path part = Path.of(file + ".part");
    try {
      try (OutputStream out = Files.newOutputStream(part)) {
        backend.export(run.id(), options, out);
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
