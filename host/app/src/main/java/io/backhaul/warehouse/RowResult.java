package io.backhaul.warehouse;

import static io.backhaul.sql.warehouse.Tables.SYNC_OUTCOME;
import static io.backhaul.warehouse.Columns.DELETE;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.when;

import io.backhaul.json.Records;
import io.backhaul.spi.destination.Operation;
import io.backhaul.sync.RowStatus;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;

/** What became of an operation, and the SQL that says so where sync_outcome is joined to it. */
public record RowResult(
    Operation operation,
    RowStatus status,
    Optional<String> errorCode,
    Optional<String> errorOrigin,
    Optional<String> errorReason) {
  /** Whether an outcome is a rejected or invalid row. */
  static final Condition FAILED =
      SYNC_OUTCOME.OUTCOME.in(Records.word(RowStatus.REJECTED), Debts.INVALID);

  private static final String UNSENT = Records.word(RowStatus.UNSENT);
  private static final String AWAITS_REPLACEMENT =
      "Not attempted. A row's old record is deleted only once its new one is confirmed.";

  static Field<String> statusOf(Field<Long> id, Field<String> verdict, Field<Long> paidBefore) {
    return when(SYNC_OUTCOME.OUTCOME.isNotNull(), SYNC_OUTCOME.OUTCOME)
        .when(verdict.eq(Debts.SKIPPED), inline(Debts.SKIPPED))
        .when(id.lt(paidBefore), inline(Records.word(RowStatus.SUCCEEDED)))
        .otherwise(inline(UNSENT));
  }

  static Field<String> reasonOf(
      Diff diff, Field<Short> operation, Field<String> verdict, Field<String> status) {
    Condition withheld =
        Columns.given(diff.matched())
            .and(operation.eq(DELETE))
            .and(SYNC_OUTCOME.ID.isNull())
            .and(status.eq(UNSENT));
    return when(verdict.eq(Debts.HELD), inline("This delete waits for approval."))
        .when(withheld, inline(AWAITS_REPLACEMENT))
        .otherwise(SYNC_OUTCOME.ERROR_REASON);
  }
}
