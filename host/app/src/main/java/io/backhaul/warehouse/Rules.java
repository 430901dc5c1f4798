package io.backhaul.warehouse;

import io.backhaul.definition.ConnectionDefinition.DeleteGuard;
import io.backhaul.definition.Mode;
import io.backhaul.definition.Pipeline;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.Scope;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What one run is set to send. */
record Rules(
    boolean inserts,
    boolean updates,
    boolean deletes,
    boolean everything,
    boolean baseline,
    boolean retryRejected,
    boolean tracked,
    DeleteGuard guard) {

  static Rules of(Pipeline pipeline, Scope scope) {
    Mode mode = pipeline.connection().mode();
    Set<Operation> supported = pipeline.target().operations();
    boolean everything = scope == Scope.FULL || (mode == Mode.ALL && scope != Scope.BASELINE);
    return new Rules(
        supported.contains(Operation.INSERT),
        supported.contains(Operation.UPDATE) && mode != Mode.INSERT,
        mode == Mode.MIRROR,
        everything,
        scope == Scope.BASELINE,
        everything || pipeline.connection().retryFailed(),
        pipeline.target().tracksRecords(),
        pipeline.connection().deleteGuard());
  }

  /** Why this run's new deletes must wait for approval, if they must. */
  Optional<String> hold(long deletes, long rowsBefore, long queried, long newNullKeys) {
    if (!guard.enabled() || deletes == 0) {
      return Optional.empty();
    }
    if (queried == 0 && guard.percent() < 100) {
      return Optional.of("The model is suddenly empty.");
    }
    if (newNullKeys > 0) {
      return Optional.of(
          String.format(
              Locale.ROOT,
              "Rows left the model while %,d more came with a NULL key, so they may be the same.",
              newNullKeys));
    }
    // Deletes that waited for mirror mode can outnumber the rows.
    long rows = Math.max(rowsBefore, deletes);
    boolean many = deletes >= guard.minRows() && deletes * 100 > rows * guard.percent();
    boolean most = deletes >= guard.smallMinRows() && deletes * 100 > rows * guard.smallPercent();
    return many || most
        ? Optional.of(
            String.format(Locale.ROOT, "This run would delete %,d of %,d rows.", deletes, rows))
        : Optional.empty();
  }
}
