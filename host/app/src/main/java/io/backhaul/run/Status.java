package io.backhaul.run;

/** Where a run stands. */
public enum Status {
  QUEUED,
  QUERYING,
  PROCESSING,
  /** Its process stopped, and it will resume. */
  INTERRUPTED,
  COMPLETED,
  COMPLETED_WITH_ERRORS,
  /** Deletes wait for approval. */
  HELD,
  FAILED,
  CANCELED;

  public boolean ended() {
    return compareTo(COMPLETED) >= 0;
  }
}
