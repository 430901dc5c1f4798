package io.backhaul.access;

import static io.backhaul.sql.store.Tables.AUDIT;

import io.backhaul.store.Store;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** The trail of who changed definitions or access, and who saw rows. */
public final class Audit {
  /**
   * One thing that was done.
   *
   * @param action such as connection.updated, token.created or rows.exported
   * @param target the definition, user, token or run
   */
  public record Entry(
      long id, Instant at, String actor, String action, String target, String detail) {}

  private final Store store;
  private final Clock clock;

  public Audit(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  public void record(Caller caller, String action, String target, String detail) {
    store.write(sql -> record(sql, caller, action, target, detail));
  }

  /** In the transaction of the change itself, so that neither is stored without the other. */
  public long record(DSLContext sql, Caller caller, String action, String target, String detail) {
    long id =
        1 + sql.select(DSL.coalesce(DSL.max(AUDIT.ID), 0L)).from(AUDIT).fetchSingle().value1();
    sql.insertInto(AUDIT)
        .values(id, clock.millis(), caller.name(), action, target, detail)
        .execute();
    return id;
  }

  /** Newest first. */
  public List<Entry> list(Optional<Long> before, int most) {
    return store
        .sql()
        .selectFrom(AUDIT)
        .where(before.map(AUDIT.ID::lt).orElse(DSL.noCondition()))
        .orderBy(AUDIT.ID.desc())
        .limit(most)
        .fetch(
            row ->
                new Entry(
                    row.getId(),
                    Instant.ofEpochMilli(row.getAt()),
                    row.getActor(),
                    row.getAction(),
                    row.getTarget(),
                    row.getDetail()));
  }
}
