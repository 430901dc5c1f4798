package io.backhaul.fakes.hubspot;

/** What third parties report of HubSpot, or nobody confirms. A client must be right either way. */
public enum Quirk {
  UNORDERED_RESULTS(true),
  /** With trace ids, a bad input fails alone in a 207. Otherwise it fails its batch. */
  ERRORS_BY_ROW(true),
  RESULTS_ECHO_TRACE_IDS(true),
  /** Otherwise the later input wins. */
  REPEATED_ID_FAILS_BATCH(true),
  /** A unique value that another record has gives 409 for the batch, even with trace ids. */
  CONFLICT_FAILS_BATCH(true),
  LOWERS_EMAILS(true),
  /** Writing a contact's additional address to email makes it the primary one. */
  ADDITIONAL_EMAIL_BECOMES_PRIMARY(true),
  UNIQUE_VALUES_IGNORE_CASE(false),
  /** Otherwise a read with a missing record is a 404. */
  MISSING_RECORDS_GIVE_207(true),
  /** Otherwise archiving an unknown id is a 404. */
  ARCHIVE_IGNORES_UNKNOWN_IDS(true),
  /** Otherwise JSON null leaves the property alone. */
  NULL_CLEARS(false),
  RETRY_AFTER_ON_429(false),
  /** The result of a write says which app created the record. */
  RESULTS_NAME_THE_CREATOR(true),
  /** The endpoints that describe a token answer for ours. */
  TOKENS_NAME_THEIR_APP(true);

  private final boolean usual;

  Quirk(boolean usual) {
    this.usual = usual;
  }

  /** Whether a new fake has it. */
  public boolean usual() {
    return usual;
  }
}
