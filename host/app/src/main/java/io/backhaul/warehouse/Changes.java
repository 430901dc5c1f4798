package io.backhaul.warehouse;

import io.backhaul.spi.destination.Operation;
import org.jooq.Table;

/** What a run found, within the transaction that read the model and before any of it is kept. */
sealed interface Changes permits FirstLoad, Increment {
  Diff diff();

  long nullKeys();

  /** Whether some record had an attempt in an earlier run that was never confirmed. */
  boolean inheritsDoubt();

  /** Makes the last temporary tables, so that writing needs no DDL. */
  Writer prepare();

  /** Rows that would be sent, with the columns of a version. */
  Table<?> sample(Operation operation, int most);

  /** Writes the new versions and the debts, and says how the tables grew. */
  interface Writer {
    Growth write(StateTables tables, int runNo, boolean keepReasons);
  }

  /**
   * How the connection's tables changed.
   *
   * @param added rows added to the current table
   * @param ended rows deleted from it
   * @param owed the change in the number of rows of the owed table
   */
  record Growth(long added, long ended, long owed) {}
}
