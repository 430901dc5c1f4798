package io.backhaul.spi.source;

/** A way in which a warehouse differs from PostgreSQL, and for which the host makes allowance. */
public enum Trait {
  /**
   * DDL, even on a temporary table, commits at once and counts no rows. The host keeps it out of
   * its transactions, and its temporary tables in the state schema, which the plugin must have
   * created by the time that a session opens.
   */
  COMMITTING_DDL,

  /** Unquoted names are read in upper case, so the host names its own objects that way. */
  UPPER_CASE_NAMES,

  /** A backslash in a string literal starts an escape. */
  BACKSLASH_ESCAPES,

  /** Tables have no indexes, and their rows no order. */
  COLUMNAR,

  /** A session may not see at once what another has committed since it opened. */
  LAGGING_SESSIONS,

  /** Each statement keeps billed compute awake, so the host writes seldom. */
  METERED
}
