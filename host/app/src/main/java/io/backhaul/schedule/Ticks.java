package io.backhaul.schedule;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.jdbc.DefaultJdbcCustomization;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.backhaul.definition.Timetable;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** db-scheduler, which gives each due row of the timetable to one living host. */
public final class Ticks implements AutoCloseable {
  private final Scheduler scheduler;

  Ticks(DataSource store, Schedules schedules, Clock clock) {
    Task<Void> task =
        Tasks.custom(Timetable.TASK, Void.class)
            .onFailure(new FailureHandler.OnFailureRetryLater<>(Duration.ofSeconds(5)))
            .onDeadExecution(
                (dead, operations) ->
                    operations.reschedule(dead, dead.getExecution().executionTime))
            .execute(
                (instance, context) -> {
                  schedules.fire(instance.getId(), context.getExecution().version);
                  return (completed, operations) -> {};
                });
    scheduler =
        Scheduler.create(store, task)
            .clock(clock::instant)
            .schedulerName(new SchedulerName.Fixed(UUID.randomUUID().toString()))
            .jdbcCustomization(new Milliseconds())
            .threads(2)
            .pollingInterval(Duration.ofMillis(250))
            .heartbeatInterval(Duration.ofSeconds(2))
            .missedHeartbeatsLimit(4)
            .failureLogging(LogLevel.WARN, false)
            .shutdownMaxWait(Duration.ofSeconds(5))
            .build();
    scheduler.start();
  }

  @Override
  public void close() {
    scheduler.stop();
  }

  /** Times as the rest of the store has them, and SQL that both its databases accept. */
  private static final class Milliseconds extends DefaultJdbcCustomization {
    Milliseconds() {
      super(true);
    }

    @Override
    public void setInstant(PreparedStatement statement, int index, @Nullable Instant value)
        throws SQLException {
      statement.setObject(index, value == null ? null : value.toEpochMilli(), Types.BIGINT);
    }

    @Override
    public @Nullable Instant getInstant(ResultSet row, String column) throws SQLException {
      long millis = row.getLong(column);
      return row.wasNull() ? null : Instant.ofEpochMilli(millis);
    }

    @Override
    public String getQueryLimitPart(int limit) {
      return " limit " + limit;
    }
  }
}
