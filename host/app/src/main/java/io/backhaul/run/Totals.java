package io.backhaul.run;

import static io.backhaul.sql.store.Tables.RUN;
import static io.backhaul.sql.store.Tables.RUN_TOTAL;

import io.backhaul.json.Records;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** The sums of all ended runs, whichever process executed them, and the runs still to end. */
public final class Totals {
  /**
   * Of a connection's runs that ended with one status.
   *
   * @param millis the time from start to end
   */
  public record Total(
      long runs,
      long millis,
      long succeeded,
      long rejected,
      long invalid,
      long skipped,
      long unsent,
      Optional<Instant> lastEnded,
      long lastMillis,
      Optional<Instant> lastPassed) {
    public static final Total NONE =
        new Total(0, 0, 0, 0, 0, 0, 0, Optional.empty(), 0, Optional.empty());

    Total plus(Run run) {
      Counts rows = run.counts();
      Instant end = run.finishedAt().orElseThrow();
      long took = Math.max(0, Duration.between(run.startedAt().orElse(end), end).toMillis());
      return new Total(
          runs + 1,
          millis + took,
          succeeded + rows.succeeded(),
          rejected + rows.rejected(),
          invalid + rows.invalid(),
          skipped + rows.skipped(),
          unsent + rows.unsent(),
          Optional.of(end),
          took,
          run.passed() ? Optional.of(end) : lastPassed);
    }
  }

  private final DSLContext sql;

  public Totals(DSLContext sql) {
    this.sql = sql;
  }

  /** By connection. */
  public Map<String, Map<Status, Total>> ended() {
    Map<String, Map<Status, Total>> totals = new HashMap<>();
    for (var row : sql.fetch(RUN_TOTAL)) {
      totals
          .computeIfAbsent(row.getConnectionId(), id -> new HashMap<>())
          .put(
              Records.constant(row.getStatus(), Status.class),
              Records.read(row.getTotal(), Total.class));
    }
    return totals;
  }

  /** How many of each connection's runs have started but not ended, or else have yet to start. */
  public Map<String, Integer> unfinished(boolean started) {
    return sql.select(RUN.CONNECTION_ID, DSL.count())
        .from(RUN)
        .where(
            RUN.FINISHED_AT.isNull(),
            started ? RUN.STARTED_AT.isNotNull() : RUN.STARTED_AT.isNull())
        .groupBy(RUN.CONNECTION_ID)
        .fetchMap(RUN.CONNECTION_ID, DSL.count());
  }

  void add(Run run) {
    String status = Records.word(run.status());
    Total before =
        sql.fetchOptional(
                RUN_TOTAL,
                RUN_TOTAL.CONNECTION_ID.eq(run.connection()),
                RUN_TOTAL.STATUS.eq(status))
            .map(row -> Records.read(row.getTotal(), Total.class))
            .orElse(Total.NONE);
    String after = Records.write(before.plus(run));
    sql.insertInto(RUN_TOTAL)
        .values(run.connection(), status, after)
        .onConflict(RUN_TOTAL.CONNECTION_ID, RUN_TOTAL.STATUS)
        .doUpdate()
        .set(RUN_TOTAL.TOTAL, after)
        .execute();
  }
}
