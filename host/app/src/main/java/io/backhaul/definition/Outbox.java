package io.backhaul.definition;

import static io.backhaul.sql.store.Tables.ALERT_NOTICE;
import static io.backhaul.sql.store.Tables.ALERT_STATE;

import io.backhaul.definition.AlertDefinition.Event;
import io.backhaul.json.Records;
import java.time.Instant;
import java.util.List;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * What alerts have reported, and the messages that they still owe. A message is queued in the
 * transaction that ends its run, so each change of state gives one, whichever process makes it.
 */
public final class Outbox {
  /** A message that is owed. No process tries it before it is due. */
  public record Notice(String alert, String run, Event event, int attempts, Instant due) {}

  private final DSLContext sql;

  public Outbox(DSLContext sql) {
    this.sql = sql;
  }

  /**
   * Queues a message if this is news to the alert.
   *
   * @param event recovered for any run that passed
   */
  public void note(AlertDefinition alert, String connection, String run, Event event) {
    boolean wanted = alert.events().contains(event);
    Condition ours =
        ALERT_STATE.ALERT_ID.eq(alert.id()).and(ALERT_STATE.CONNECTION_ID.eq(connection));
    Event last =
        sql.fetchOptional(ALERT_STATE, ours)
            .map(row -> Records.constant(row.getEvent(), Event.class))
            .orElse(Event.RECOVERED);
    if (event == last || (!wanted && event != Event.RECOVERED)) {
      return;
    }
    sql.deleteFrom(ALERT_STATE).where(ours).execute();
    if (event != Event.RECOVERED) {
      sql.insertInto(ALERT_STATE).values(alert.id(), connection, Records.word(event)).execute();
    }
    if (wanted) {
      sql.insertInto(ALERT_NOTICE).values(alert.id(), run, Records.word(event), 0, 0L).execute();
    }
  }

  /** Each alert's oldest message. The others wait, so that a recovery never comes first. */
  public List<Notice> next() {
    var n = ALERT_NOTICE;
    return sql.selectFrom(n)
        .where(
            DSL.row(n.ALERT_ID, n.RUN_ID)
                .in(DSL.select(n.ALERT_ID, DSL.min(n.RUN_ID)).from(n).groupBy(n.ALERT_ID)))
        .fetch(
            row ->
                new Notice(
                    row.getAlertId(),
                    row.getRunId(),
                    Records.constant(row.getEvent(), Event.class),
                    row.getAttempts(),
                    Instant.ofEpochMilli(row.getNextAt())));
  }

  /** Counts an attempt, and keeps other processes away until then. False if one was quicker. */
  public boolean take(Notice notice, Instant until) {
    return sql.update(ALERT_NOTICE)
            .set(ALERT_NOTICE.ATTEMPTS, notice.attempts() + 1)
            .set(ALERT_NOTICE.NEXT_AT, until.toEpochMilli())
            .where(is(notice), ALERT_NOTICE.ATTEMPTS.eq(notice.attempts()))
            .execute()
        == 1;
  }

  public int postpone(Notice notice, Instant until) {
    return sql.update(ALERT_NOTICE)
        .set(ALERT_NOTICE.NEXT_AT, until.toEpochMilli())
        .where(is(notice))
        .execute();
  }

  public int remove(Notice notice) {
    return sql.deleteFrom(ALERT_NOTICE).where(is(notice)).execute();
  }

  /** A new definition of a deleted one's id starts afresh. */
  void forget(Name deleted) {
    if (deleted.kind() == Kind.CONNECTION) {
      sql.deleteFrom(ALERT_STATE).where(ALERT_STATE.CONNECTION_ID.eq(deleted.id())).execute();
    } else if (deleted.kind() == Kind.ALERT) {
      sql.deleteFrom(ALERT_STATE).where(ALERT_STATE.ALERT_ID.eq(deleted.id())).execute();
      sql.deleteFrom(ALERT_NOTICE).where(ALERT_NOTICE.ALERT_ID.eq(deleted.id())).execute();
    }
  }

  private static Condition is(Notice notice) {
    return ALERT_NOTICE.ALERT_ID.eq(notice.alert()).and(ALERT_NOTICE.RUN_ID.eq(notice.run()));
  }
}
