package io.backhaul.fakes.salesforce;

/** What Salesforce's documentation leaves open. A client has to be right with each on and off. */
public enum Quirk {
  /** Otherwise each record that has the unknown field fails on its own. */
  UNKNOWN_FIELD_FAILS_THE_CALL,
  /** A result of sObject Collections has no {@code created}. */
  CREATED_IS_LEFT_OUT,
  /** Otherwise deleting a deleted record gives ENTITY_IS_DELETED. */
  DELETED_ID_IS_AN_INVALID_REFERENCE,
  /** Bulk results show values trimmed and in lower case, and whole numbers with ".0". */
  BULK_ECHO_IS_REWRITTEN,
  /** Bulk results have Salesforce's own columns last, and the others in reverse. */
  BULK_COLUMNS_ARE_REORDERED,
  /** Otherwise {@code sf__Error} ends in the fields and " --". */
  BULK_ERROR_IS_BARE,
  /** Otherwise a job's second upload is refused. */
  SECOND_UPLOAD_IS_APPENDED,
  /** A running job that is aborted goes on, by 150 rows at each poll. */
  ABORTED_JOB_RUNS_ON,
  /** Otherwise an instant ends in {@code +0000}. */
  OFFSET_HAS_A_COLON,
  TOKEN_HAS_EXPIRES_IN,
  /** A page of a query has two records. */
  SHORT_QUERY_PAGES
}
