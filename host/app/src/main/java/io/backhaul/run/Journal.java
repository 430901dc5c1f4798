package io.backhaul.run;

import static io.backhaul.sql.store.Tables.RUN_JOURNAL;

import io.backhaul.json.Records;
import io.backhaul.store.Store;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.Remembered;
import io.backhaul.sync.RowStatus;
import io.backhaul.warehouse.Diff;
import io.backhaul.warehouse.Ledger;
import java.util.BitSet;
import java.util.Optional;
import org.jooq.DSLContext;

/** The outcomes of one run that are safe in the store, which is what a resumed run starts from. */
final class Journal {
  final ErrorTally errors = new ErrorTally();
  private final Store store;
  private final String runId;
  private final BitSet settled = new BitSet();
  private Remembered remembered = Remembered.NOTHING;
  private int groups;
  private long succeeded;
  private long rejected;
  private long skipped;

  /** Reads what is there already. */
  Journal(Store store, String runId) {
    this.store = store;
    this.runId = runId;
    int stored = store.sql().fetchCount(RUN_JOURNAL, RUN_JOURNAL.RUN_ID.eq(runId));
    while (groups < stored) {
      count(read(groups));
    }
  }

  synchronized void append(OutcomeGroup group, Claim claim) {
    String entry = Records.write(group);
    claim.write(sql -> sql.insertInto(RUN_JOURNAL).values(runId, groups, entry).execute());
    count(group);
  }

  synchronized Remembered remembered() {
    return remembered;
  }

  synchronized BitSet settled() {
    return (BitSet) settled.clone();
  }

  synchronized Counts counts(Diff diff) {
    return Counts.of(diff, succeeded, rejected, skipped);
  }

  /** How many rows have had their last word in this run. */
  synchronized long answered() {
    return succeeded + rejected + skipped;
  }

  /** Whether rows were put aside with no answer, which only a run that is ending does. */
  synchronized boolean leftRowsUnsent() {
    return settled.cardinality() > answered();
  }

  synchronized Ledger.Journaled soFar() {
    return new Ledger.Journaled(groups, settled.nextClearBit(0), this::read);
  }

  /** Once the warehouse has every outcome, the journal has no further use. */
  void discard(DSLContext sql) {
    sql.deleteFrom(RUN_JOURNAL).where(RUN_JOURNAL.RUN_ID.eq(runId)).execute();
  }

  private OutcomeGroup read(int index) {
    return Records.read(
        store
            .sql()
            .fetchValue(
                RUN_JOURNAL.ENTRY,
                RUN_JOURNAL.RUN_ID.eq(runId).and(RUN_JOURNAL.POSITION.eq(index))),
        OutcomeGroup.class);
  }

  private void count(OutcomeGroup group) {
    groups++;
    remembered = group.remembered().map(remembered::then).orElse(remembered);
    for (OutcomeGroup.Span span : group.delivered()) {
      settled.set(span.from(), span.to());
      succeeded += span.to() - span.from();
    }
    for (var failure : group.failures()) {
      failure.rows().forEach(row -> settled.set(row.position()));
      if (failure.status() == RowStatus.SKIPPED) {
        skipped += failure.rows().size();
      } else if (failure.status() == RowStatus.REJECTED) {
        rejected += failure.rows().size();
        errors.add(
            failure.code(),
            failure.origin().orElseThrow(),
            failure.rows().size(),
            failure.cause(),
            Optional.of(failure.rows().get(0).key()));
      }
    }
  }
}
