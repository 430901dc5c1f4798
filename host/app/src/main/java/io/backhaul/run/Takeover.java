package io.backhaul.run;

import io.backhaul.store.Store;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.Ledger;
import java.time.Instant;

/** The first thing that each holder of a connection's lease does. */
final class Takeover {
  private Takeover() {}

  /**
   * Shuts out the previous holder, and closes a run that it left open, unless that is the run to be
   * resumed. If this store has that run's journal, what it confirmed is not sent again.
   */
  static void of(Ledger ledger, Store store, String resuming, Stop stop, Instant now) {
    ledger.takeOver(stop);
    ledger
        .last()
        .filter(last -> !last.closed())
        .ifPresent(
            last -> {
              ledger.doubt(last);
              if (!last.id().equals(resuming)) {
                Journal journal = new Journal(store, last.id());
                ledger.close(last, journal.soFar(), false, now);
                store.write(
                    sql -> {
                      journal.discard(sql);
                      return journal;
                    });
              }
            });
  }
}
