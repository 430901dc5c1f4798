package io.backhaul.sync;

/** What a run does with the rows that it reads. */
public enum Scope {
  /** Sends what changed and what is owed. */
  NORMAL,
  /** Sends every row. */
  FULL,
  /** Takes the model as delivered, and sends nothing. */
  BASELINE
}
