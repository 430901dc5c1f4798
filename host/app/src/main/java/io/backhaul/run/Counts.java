package io.backhaul.run;

import io.backhaul.warehouse.Diff;

/**
 * A run's rows. Always queried = unchanged + added + changed + invalid, and added + changed +
 * removed + resent = succeeded + rejected + skipped + unsent.
 */
public record Counts(
    long queried,
    long unchanged,
    long added,
    long changed,
    long invalid,
    long removed,
    long resent,
    long succeeded,
    long rejected,
    long skipped,
    long unsent) {

  static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  static Counts of(Diff diff, long succeeded, long rejected, long skipped) {
    return new Counts(
        diff.queried(),
        diff.unchanged(),
        diff.added(),
        diff.changed(),
        diff.invalid(),
        diff.removed(),
        diff.resent(),
        succeeded,
        rejected,
        diff.skipped() + skipped,
        diff.toSend() - succeeded - rejected - skipped + diff.held());
  }

  public long operations() {
    return added + changed + removed + resent;
  }

  /** The rows that count against {@code max_rejected}. */
  public long failed() {
    return rejected + invalid;
  }

  /** The rows that the run's log has, if it is kept. */
  public long logged() {
    return operations() + invalid;
  }
}
