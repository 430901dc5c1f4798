package io.backhaul.export;

import io.backhaul.definition.Definitions;
import io.backhaul.run.RefusedException;
import io.backhaul.run.Run;
import io.backhaul.spi.SyncException;
import io.backhaul.warehouse.Layout;
import io.backhaul.warehouse.Pruning;
import io.backhaul.warehouse.RecordedRun;
import io.backhaul.warehouse.RunRows;
import io.backhaul.warehouse.Warehouse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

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
  private final Clock clock;

  public Exports(Definitions definitions, Clock clock) {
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
    try (Warehouse session =
        Warehouse.open(definitions.pipeline(run.connection()).source().warehouse())) {
      Optional<RecordedRun> recorded =
          RecordedRun.find(session, run.id()).filter(RecordedRun::hasValues);
      if (recorded.isEmpty() && run.counts().operations() + run.counts().invalid() > 0) {
        throw gone(run, "the warehouse no longer has them");
      }
      List<Layout.Mapped> fields =
          recorded.map(it -> it.state().layout().fields()).orElse(List.of());
      OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
      RowWriter writer =
          options.format() == Format.CSV
              ? new CsvRows(buffered, fields, options.raw())
              : new JsonRows(buffered);
      recorded.ifPresent(
          it -> new RunRows(session, it).export(options.errorsOnly(), writer::accept));
      writer.finish();
    } catch (IOException | UncheckedIOException e) {
      throw new SyncException("The export is incomplete: writing it failed. " + e.getMessage(), e);
    }
  }

  private static RefusedException gone(Run run, String why) {
    return new RefusedException(
        RefusedException.Why.GONE, "The rows of run %s are gone: %s.".formatted(run.id(), why));
  }
}
