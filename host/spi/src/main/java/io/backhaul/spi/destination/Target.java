package io.backhaul.spi.destination;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Where one connection's rows go within a destination. Thread-safe. */
public interface Target {
  /**
   * Names the set of records that is written to: its address, account and object, with no secret.
   * If it differs from what the connection's state was built for, runs fail until a reset.
   */
  Map<String, String> identity();

  /** What it can send. Mirror mode needs DELETE; a missing INSERT or UPDATE is skipped. */
  Set<Operation> operations();

  /** The most changes in one batch. */
  int batchRows();

  /** Present if a batch may have more changes than {@link #batchRows}. */
  default Optional<LargeBatches> largeBatches() {
    return Optional.empty();
  }

  /** The most bytes of row JSON in a batch of more than one change. */
  default int batchBytes() {
    return 4 << 20;
  }

  /** The mapped field by which the service knows a record, if that is not the primary key. */
  default Optional<String> matchOn() {
    return Optional.empty();
  }

  /** Whether match values that differ only in letter case or outer spaces name one record. */
  default boolean ignoresCase() {
    return false;
  }

  /**
   * Whether such values might name one record, for a service that does not say. Rows that have them
   * are then invalid, while a value that changes only so still counts as changed.
   */
  default boolean mayIgnoreCase() {
    return false;
  }

  /** Whether match values that differ only in outer spaces name one record, even if case counts. */
  default boolean trimsMatch() {
    return false;
  }

  /**
   * Whether the host keeps a {@link Lineage} for each record, from {@link Outcome.Tracked}. A row
   * whose match value changes is then one update, rather than an insert and a delete. Needs {@link
   * #matchOn}, which then names its field in any letter case.
   */
  default boolean tracksRecords() {
    return false;
  }

  /**
   * Completes the target with what only the service knows, such as its account and fields, and
   * changes nothing there. The host calls this before each run, dry run and check, and uses the
   * result for all of it, starting with {@link #checkFields}.
   *
   * @param http tries again by itself while the service is busy or failing
   * @param fields as for {@link #checkFields}; empty if the model's columns are sent as they are
   * @throws io.backhaul.spi.SyncException if a run could not succeed
   */
  default Target open(Http http, List<List<String>> fields) {
    return this;
  }

  /**
   * Checks the target against the mapped fields, in whose names dots nest, without contacting
   * anything.
   *
   * @param fields the path of each field, from the outside in
   * @throws io.backhaul.spi.InvalidSettingsException with keys that lie within the target
   */
  default void checkFields(List<List<String>> fields) {}

  /** The requests that a batch would cause, for a dry run. Contacts nothing. */
  List<Request> preview(List<Change> batch, RunContext run);

  /**
   * Sends one batch, without retrying. Several threads call this at once. The changes have distinct
   * keys and one operation, and there is at least one. Let the exceptions of {@code http} pass.
   *
   * <p>A run sends its deletes, then its inserts, then its updates; with {@link #matchOn}, deletes
   * go last. Every write of one operation returns before the next operation starts, but those of
   * one operation come in any order. A change may come again, in another batch or run, even after
   * it was confirmed. Any exception that is not named here fails the run too.
   *
   * @throws io.backhaul.spi.SyncException if no further batch could succeed; the run fails and its
   *     rows stay owed
   */
  Outcomes write(List<Change> batch, Http http, RunContext run);

  /**
   * Calls off whatever the service is still doing for this connection. The host calls this once,
   * after the last {@link #write} has returned or been given up on, also if the run was canceled or
   * has failed. It does not if the run stopped before it was ready to send, after a test row, or
   * after a crash or a shutdown, when the run will resume. Any exception is ignored, so leave in
   * {@link RunContext#remember} what the next run must check.
   *
   * @param http works for five seconds, unless the run has lost its lease. Three seconds later the
   *     host gives up on the call
   */
  default void finish(Http http, RunContext run) {}
}
