package io.backhaul.run;

import static io.backhaul.sql.store.Tables.RUN;

import io.backhaul.json.Records;
import io.backhaul.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** A connection's runs by verdict and time. A run that has not started counts from its trigger. */
public record RunSearch(
    String connection,
    Optional<Verdict> verdict,
    Optional<Instant> startedAfter,
    Optional<Instant> startedBefore) {

  private static final Field<Long> START = DSL.coalesce(RUN.STARTED_AT, RUN.QUEUED_AT);

  /** {@link Progress#passed}, in SQL that both stores have. No JSON text holds a bare quote. */
  private static final Condition PASSED =
      RUN.STATUS
          .eq(Records.word(Status.COMPLETED))
          .or(
              RUN.STATUS
                  .eq(Records.word(Status.COMPLETED_WITH_ERRORS))
                  .and(RUN.PROGRESS.contains("\"tolerated\":true")));

  public int count(Store store) {
    return store.sql().fetchCount(RUN, condition());
  }

  /** Newest first. */
  public List<Run> fetch(Store store, long skip, long most) {
    return store
        .sql()
        .selectFrom(RUN)
        .where(condition())
        .orderBy(RUN.ID.desc())
        .limit(most)
        .offset(skip)
        .fetch(row -> Runs.read(row, store.now()));
  }

  private Condition condition() {
    Condition none = DSL.noCondition();
    return DSL.and(
        RUN.CONNECTION_ID.eq(connection),
        verdict.map(RunSearch::having).orElse(none),
        startedAfter.map(time -> START.gt(time.toEpochMilli())).orElse(none),
        startedBefore.map(time -> START.lt(time.toEpochMilli())).orElse(none));
  }

  private static Condition having(Verdict verdict) {
    return switch (verdict) {
      case RUNNING -> RUN.FINISHED_AT.isNull();
      case SUCCEEDED -> PASSED;
      case FAILED -> RUN.FINISHED_AT.isNotNull().andNot(PASSED);
    };
  }
}
