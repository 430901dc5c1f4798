package io.backhaul.schedule;

import io.backhaul.definition.Definitions;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Schedule;
import io.backhaul.definition.Timetable;
import io.backhaul.run.Runs;
import io.backhaul.run.Trigger;
import io.backhaul.store.Store;
import io.backhaul.sync.Scope;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells when connections will run, and turns their ticks into queued runs. Needs no plugin. */
public final class Schedules {
  private static final int SHOWN = 5;

  private final Store store;
  private final Definitions definitions;
  private final Runs runs;
  private final Clock clock;

  public Schedules(Store store, Definitions definitions, Runs runs, Clock clock) {
    this.store = store;
    this.definitions = definitions;
    this.runs = runs;
    this.clock = clock;
  }

  /** Starts to queue runs as they fall due. */
  public Ticks start() {
    return new Ticks(store.dataSource(), this, clock);
  }

  /** Empty unless it goes by the clock, paused or not. In the past while a tick is overdue. */
  public Optional<Instant> due(String connection) {
    return new Timetable(store.sql())
        .find(connection)
        .filter(entry -> entry.cause().isEmpty())
        .flatMap(Timetable.Entry::due);
  }

  /** The connection's next few ticks. */
  public List<Instant> upcoming(String connection) {
    JsonObject definition = definitions.get(Kind.CONNECTION, connection);
    return new Timetable(store.sql())
        .find(connection)
        .filter(entry -> enabled(definition))
        .map(entry -> ticks(schedule(definition), entry.since()))
        .orElse(List.of());
  }

  /** The first few ticks of this schedule, if it were saved now. */
  public List<Instant> preview(JsonObject schedule) {
    return ticks(Schedule.parse(schedule), clock.instant());
  }

  /**
   * Queues the run and moves the connection's row on in one transaction, which does nothing unless
   * the row still has this version. So a tick counts once, whoever crashes, stalls or competes.
   */
  void fire(String connection, long version) {
    store.write(
        sql -> {
          Timetable timetable = new Timetable(sql);
          Optional<Timetable.Entry> found = timetable.find(connection);
          if (found.isEmpty()) {
            return false;
          }
          Timetable.Entry entry = found.get();
          JsonObject definition = definitions.get(Kind.CONNECTION, connection);
          Instant now = clock.instant();
          Instant last = entry.due().filter(now::isBefore).orElse(now);
          Optional<Instant> next = schedule(definition).next(last, entry.since());
          boolean fires = timetable.advance(connection, version, next) && enabled(definition);
          if (fires) {
            runs.queue(sql, trigger(connection, entry), reference(definition, Kind.SOURCE));
          }
          return fires;
        });
  }

  private static Trigger trigger(String connection, Timetable.Entry entry) {
    return Trigger.of(connection, entry.cause().isPresent() ? "after" : "schedule", Scope.NORMAL)
        .by(entry.cause().map(run -> "run:" + run).orElse("schedule"), Optional.empty());
  }

  private List<Instant> ticks(Schedule schedule, Instant since) {
    return Stream.iterate(
            schedule.next(clock.instant(), since),
            Optional::isPresent,
            tick -> schedule.next(tick.orElseThrow(), since))
        .limit(SHOWN)
        .map(Optional::orElseThrow)
        .toList();
  }

  private boolean enabled(JsonObject connection) {
    return connection.getBoolean("enabled")
        && Stream.of(Kind.SOURCE, Kind.DESTINATION)
            .map(kind -> definitions.get(kind, reference(connection, kind)))
            .allMatch(part -> part.getBoolean("enabled"));
  }

  private static String reference(JsonObject connection, Kind kind) {
    return connection.getString(kind.word()).strip();
  }

  private static Schedule schedule(JsonObject connection) {
    return Schedule.parse(
        connection.getOrDefault("schedule", JsonValue.EMPTY_JSON_OBJECT).asJsonObject());
  }
}
