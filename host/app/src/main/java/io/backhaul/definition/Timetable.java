package io.backhaul.definition;

import static io.backhaul.sql.store.Tables.SCHEDULED_TASKS;

import io.backhaul.sql.store.tables.ScheduledTasks;
import io.backhaul.sql.store.tables.records.ScheduledTasksRecord;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;

/**
 * When each scheduled connection is due, as the rows that db-scheduler polls. A row changes in the
 * transaction of its cause, so no crash can part the two, and any process can be that cause.
 */
public final class Timetable {
  public static final String TASK = "connection";

  /** When a connection is due while it waits for the one that it follows. */
  private static final long NEVER = Long.MAX_VALUE;

  private static final ScheduledTasks TASKS = SCHEDULED_TASKS;

  /**
   * A connection's row.
   *
   * @param since when its schedule was saved
   * @param cause the run that has made a follower due
   */
  public record Entry(Optional<Instant> due, Instant since, Optional<String> cause) {}

  private final DSLContext sql;

  public Timetable(DSLContext sql) {
    this.sql = sql;
  }

  public Optional<Entry> find(String connection) {
    return sql.fetchOptional(TASKS, of(connection))
        .map(
            row ->
                new Entry(
                    Optional.of(row.getExecutionTime())
                        .filter(time -> time != NEVER)
                        .map(Instant::ofEpochMilli),
                    Instant.ofEpochMilli(row.getSince()),
                    Optional.ofNullable(row.getCause())));
  }

  /** Makes the connections that follow this one due. */
  public void passed(String connection, String run) {
    ScheduledTasksRecord changes = due(0);
    changes.setCause(run);
    update(changes, TASKS.FOLLOWS.eq(connection));
  }

  /** Returns false, and changes nothing, if the row has changed since it had this version. */
  public boolean advance(String connection, long version, Optional<Instant> next) {
    return update(due(millis(next)), of(connection).and(TASKS.VERSION.eq(version)));
  }

  void put(String connection, Schedule schedule, Instant now) {
    if (schedule instanceof Schedule.Manual) {
      remove(connection);
      return;
    }
    ScheduledTasksRecord row = due(millis(schedule.next(now, now)));
    row.setSince(now.toEpochMilli());
    row.setFollows(schedule instanceof Schedule.After after ? after.connection() : null);
    row.setCause(null);
    if (!update(row, of(connection))) {
      row.setTaskName(TASK);
      row.setTaskInstance(connection);
      row.setVersion(1L);
      sql.executeInsert(row);
    }
  }

  void remove(String connection) {
    sql.deleteFrom(TASKS).where(of(connection)).execute();
  }

  /** The new version takes the row from any host that has picked it. */
  private boolean update(ScheduledTasksRecord changes, Condition rows) {
    var update = sql.update(TASKS).set(changes).set(TASKS.VERSION, TASKS.VERSION.plus(1));
    return update.where(rows).execute() > 0;
  }

  private static ScheduledTasksRecord due(long millis) {
    ScheduledTasksRecord row = new ScheduledTasksRecord();
    row.setExecutionTime(millis);
    row.setPicked(false);
    return row;
  }

  private static long millis(Optional<Instant> time) {
    return time.map(Instant::toEpochMilli).orElse(NEVER);
  }

  private static Condition of(String connection) {
    return TASKS.TASK_NAME.eq(TASK).and(TASKS.TASK_INSTANCE.eq(connection));
  }
}
