package io.backhaul.definition;

/** Which changes a connection sends. */
public enum Mode {
  UPSERT,
  MIRROR,
  /** New keys only. */
  INSERT,
  /** Every row, every run. */
  ALL
}
