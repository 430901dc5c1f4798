package io.backhaul.delivery;

import io.backhaul.sync.OwedRow;
import java.util.List;
import java.util.Optional;

/** Rows that go out together, and how they have fared. One thread has it at a time. */
final class Batch {
  /**
   * Why the last attempt failed.
   *
   * @param code the destination's, if it answered
   */
  record Setback(Kind kind, Optional<String> code, String reason) {
    enum Kind {
      /** For the batch's content or size. */
      REFUSED,
      BUSY,
      UNREACHABLE,
      /** An error or silence, which a row may have caused. */
      FAULT
    }

    /** The status of a service that has crashed, perhaps on one row. */
    boolean crashed() {
      return code.equals(Optional.of("500"));
    }

    String describe() {
      return code.map(it -> "[" + it + "] ").orElse("") + reason;
    }
  }

  /** A batch as it was read, and all the parts that it is split into. */
  static final class Family {
    int splitRequests;

    /** The streak of failures in which it was last counted. */
    long streak = -1;
  }

  final long weight;
  final Family family;
  List<OwedRow> rows;
  int attempts;

  /** Attempts that a busy service turned away while it took other rows, which do not count. */
  int excused;

  boolean landed;

  /** Whether it is or was part of a refused batch, which may have been applied up to a bad row. */
  boolean onceRefused;

  /** Whether it goes out with more rows than an ordinary batch may have. */
  boolean large;

  long notBefore;
  Optional<Setback> setback = Optional.empty();

  Batch(List<OwedRow> rows, Family family) {
    this.rows = rows;
    this.family = family;
    long sum = 0;
    for (OwedRow row : rows) {
      sum += row.weight();
    }
    weight = sum;
  }

  /** Some of these rows, with the same past. */
  Batch part(List<OwedRow> some) {
    return part(some, family);
  }

  Batch part(List<OwedRow> some, Family family) {
    Batch part = new Batch(some, family);
    part.attempts = attempts;
    part.landed = landed;
    part.onceRefused = onceRefused;
    part.setback = setback;
    return part;
  }

  /** Whether its last attempt was refused as a whole. */
  boolean refused() {
    return setback.filter(it -> it.kind() == Setback.Kind.REFUSED).isPresent();
  }

  /** For rows that have no answer of their own. */
  boolean mayHaveLanded() {
    return landed || onceRefused;
  }

  /** Whether these values failed in an earlier run. */
  boolean troubled() {
    return rows.get(0).trouble() != OwedRow.Trouble.NONE;
  }

  boolean knownBad() {
    return rows.get(0).trouble() == OwedRow.Trouble.REJECTED;
  }
}
