package io.backhaul.sync;

/** What became of one operation of a run. */
public enum RowStatus {
  SUCCEEDED,
  REJECTED,
  INVALID,
  SKIPPED,
  UNSENT
}
