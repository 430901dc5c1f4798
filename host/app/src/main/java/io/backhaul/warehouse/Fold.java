package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.sql.warehouse.Tables.SYNC_RUN;
import static io.backhaul.sql.warehouse.Tables.SYNC_STATE;

import io.backhaul.json.Records;
import io.backhaul.sync.Failure;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.Remembered;
import io.backhaul.sync.RowStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jooq.impl.DSL;

/** Moves a run's journaled outcomes into the warehouse, within the caller's fenced transaction. */
final class Fold {
  private record Memory(Map<String, String> facts) {}

  private static final int LOAD_ROWS = 20_000;
  private static final int LOAD_CHARACTERS = 8 << 20;

  private final Warehouse warehouse;
  private final RecordedRun run;

  Fold(Warehouse warehouse, RecordedRun run) {
    this.warehouse = warehouse;
    this.run = run;
  }

  /** What the destination's plugin has asked to remember, as far as that has been folded. */
  static Map<String, String> memory(Warehouse warehouse, String connection) {
    String json =
        warehouse
            .sql()
            .fetchValue(
                DSL.select(DSL.max(SYNC_STATE.MEMORY))
                    .from(SYNC_STATE)
                    .where(SYNC_STATE.CONNECTION_ID.eq(connection)));
    return json == null ? Map.of() : Records.read(json, Memory.class).facts();
  }

  /** Passes over the groups that an earlier fold has written. */
  int write(Ledger.Journaled journal) {
    int folded = warehouse.sql().fetchValue(SYNC_RUN.FOLDED, SYNC_RUN.RUN_NO.eq(run.number()));
    if (journal.groups() <= folded) {
      return 0;
    }
    List<Object[]> rows = new ArrayList<>();
    long written = 0;
    long characters = 0;
    Remembered remembered = Remembered.NOTHING;
    Lineages.Receipts receipts = new Lineages(warehouse, run).new Receipts();
    for (int index = folded; index < journal.groups(); index++) {
      OutcomeGroup group = journal.group().apply(index);
      group.failures().forEach(it -> it.rows().forEach(row -> rows.add(failed(it, row))));
      characters += group.failures().stream().mapToLong(Fold::characters).sum();
      remembered = group.remembered().map(remembered::then).orElse(remembered);
      group.receipts().ifPresent(receipts::add);
      for (OutcomeGroup.Span span : group.delivered()) {
        for (int at = Math.max(span.from(), journal.settledBefore()); at < span.to(); at++) {
          rows.add(succeeded(at));
        }
      }
      if (rows.size() >= LOAD_ROWS || characters >= LOAD_CHARACTERS) {
        written += load(rows);
        characters = 0;
      }
    }
    warehouse.analyze(SYNC_OUTCOME, written + load(rows));
    receipts.settle();
    if (!remembered.facts().isEmpty()) {
      warehouse
          .sql()
          .update(SYNC_STATE)
          .set(
              SYNC_STATE.MEMORY,
              Records.write(new Memory(remembered.appliedTo(memory(warehouse, run.connection())))))
          .where(SYNC_STATE.CONNECTION_ID.eq(run.connection()))
          .execute();
    }
    return warehouse
        .sql()
        .update(SYNC_RUN)
        .set(SYNC_RUN.FOLDED, journal.groups())
        .set(SYNC_RUN.PAID_BEFORE, run.firstId() + journal.settledBefore())
        .where(SYNC_RUN.RUN_NO.eq(run.number()))
        .execute();
  }

  private int load(List<Object[]> rows) {
    int count = rows.size();
    if (count > 0) {
      warehouse.load(SYNC_OUTCOME, List.of(SYNC_OUTCOME.fields()), rows);
      rows.clear();
    }
    return count;
  }

  private static long characters(Failure failure) {
    int reason = failure.reason().map(String::length).orElse(0);
    return failure.rows().stream().mapToLong(row -> reason + row.key().length()).sum();
  }

  private Object[] failed(Failure failure, Failure.Row row) {
    return new Object[] {
      run.firstId() + row.position(),
      Columns.number(row.operation()),
      row.key(),
      Records.word(failure.status()),
      failure.landed(),
      failure.judged(),
      failure.code().orElse(null),
      failure.origin().map(Records::word).orElse(null),
      failure.reason().orElse(null),
      failure.at()
    };
  }

  private Object[] succeeded(int position) {
    String outcome = Records.word(RowStatus.SUCCEEDED);
    return new Object[] {
      run.firstId() + position, null, null, outcome, true, false, null, null, null, null
    };
  }
}
