package io.backhaul.sync;

import java.util.List;
import java.util.Optional;

/** Outcomes that are journaled together, and later folded into the warehouse together. */
public record OutcomeGroup(
    List<Span> delivered,
    List<Failure> failures,
    Optional<List<Receipt>> receipts,
    Optional<Remembered> remembered) {
  /** The positions from {@code from} up to but not including {@code to}. */
  public record Span(int from, int to) {}
}
