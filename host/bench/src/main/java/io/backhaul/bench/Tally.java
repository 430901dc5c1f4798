package io.backhaul.bench;

/** Stands for a set of rows. A row that is lost, repeated or replaced changes it. */
record Tally(long rows, long sumOfIds) {
  void require(Tally expected) {
    if (!equals(expected)) {
      throw new IllegalStateException("Expected %s, but %s arrived".formatted(expected, this));
    }
  }
}
