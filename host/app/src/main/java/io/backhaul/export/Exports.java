package io.backhaul.export;

import io.backhaul.definition.Definitions;
import io.backhaul.run.RefusedException;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.spi.SyncException;
import io.backhaul.warehouse.Pruning;
import io.backhaul.warehouse.RecordedRun;
import io.backhaul.warehouse.RunRows;
import io.backhaul.warehouse.Warehouse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes a run's rows with the values that they had in that run, in constant memory. */
public final class Exports {
  public enum Format {
    CSV,
    JSON
  }

  /**
   * What to export.
   *
   * @param raw whether CSV leaves text as it is even where a spreadsheet would run it as a formula
   */
  public record Options(Format format, boolean errorsOnly, boolean raw) {}

  private final Definitions definitions;
  private final Runs runs;
  private final Clock clock;

  public Exports(Definitions definitions, Runs runs, Clock clock) {
    this.runs = runs;
    this.definitions = definitions;
    this.clock = clock;
  }

  /**
   * Writes the export. A refusal comes before the first byte. Any later failure leaves the output
   * unfinished, and the caller must let its reader know.
   */
  public void write(Run run, Options options, OutputStream out) {
    if (!run.status().ended()) {
      throw new RefusedException(
          RefusedException.Why.CONFLICT,
          "Run %s has not ended. Export it once it has.".formatted(run.id()));
    }
    if (run.finishedAt().orElseThrow().plus(Pruning.VALUES_KEPT).isBefore(clock.instant())) {
      throw gone(run, "exports cover the last seven days");
    }
    write(run.connection(), List.of(run), false, options, out);
  }

  /** Writes the errors of all the connection's runs of the last seven days, newest run first. */
  public void writeErrors(String connection, Format format, boolean raw, OutputStream out) {
    List<Run> failed = runs.withErrorsSince(connection, clock.instant().minus(Pruning.VALUES_KEPT));
    write(connection, failed, true, new Options(format, true, raw), out);
  }

  private void write(
      String connection, List<Run> which, boolean nameRuns, Options options, OutputStream out) {
    try (Warehouse session =
        Warehouse.open(definitions.pipeline(connection).source().warehouse())) {
      // Read twice rather than held, since there may be thousands of runs with wide layouts.
      Set<String> fields = new LinkedHashSet<>();
      for (Run run : which) {
        Optional<RecordedRun> recorded = recorded(session, run);
        if (recorded.isEmpty() && !nameRuns && run.counts().logged() > 0) {
          throw gone(run, "the warehouse no longer has them");
        }
        recorded.ifPresent(it -> fields.addAll(it.state().layout().fieldNames()));
      }
      OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
      RowWriter writer =
          options.format() == Format.CSV
              ? new CsvRows(buffered, List.copyOf(fields), nameRuns, options.raw())
              : new JsonRows(buffered, nameRuns);
      for (Run run : which) {
        Optional<RecordedRun> recorded = recorded(session, run);
        if (recorded.isPresent()) {
          writer.begin(run.id(), recorded.get().state().layout().fieldNames());
          new RunRows(session, recorded.get()).export(options.errorsOnly(), writer::accept);
        }
      }
      writer.finish();
    } catch (IOException | UncheckedIOException e) {
      throw new SyncException("The export is incomplete: writing it failed. " + e.getMessage(), e);
    }
  }

  private static Optional<RecordedRun> recorded(Warehouse session, Run run) {
    return RecordedRun.find(session, run.id()).filter(RecordedRun::hasValues);
  }

  private static RefusedException gone(Run run, String why) {
    return new RefusedException(
        RefusedException.Why.GONE, "The rows of run %s are gone: %s.".formatted(run.id(), why));
  }
}
