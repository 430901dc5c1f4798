package io.backhaul.schedule;

import static io.backhaul.sql.store.Tables.SCHEDULED_TASKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Kind;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.spi.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No dispatcher is started here, so a scheduled run stays queued. */
class SchedulesTest {
  private static final String HOURLY = "{every: 1h}";
  private static final Instant MORNING = Instant.parse("2026-05-01T08:10:00Z");

  private final Rig rig = new Rig().withCustomers(3);

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-08, 30 2 * * *, 1",
    "2026-11-01, 30 1 * * *, 1",
    "2026-03-08, 0 * * * *, 23",
    "2026-11-01, 0 * * * *, 25"
  })
  void aClockChangeNeitherSkipsDoublesNorStallsASchedule(LocalDate day, String cron, int expected) {
    var start = day.atStartOfDay(ZoneId.of("America/New_York"));
    rig.clock.set(start.toInstant().minusSeconds(600));
    define("{cron: '%s', zone: America/New_York}".formatted(cron));

    try (Ticks ticks = schedules().start()) {
      while (due().isBefore(start.plusDays(1).toInstant())) {
        rig.clock.set(due());
        awaitTick();
        rig.host().runner().cancel(runs(Rig.ID).get(0).id());
      }
    }

    assertThat(runs(Rig.ID)).hasSize(expected).allMatch(run -> run.trigger().equals("schedule"));
  }

  @Test
  void ticksMissedInDowntimeOrWhileARunWaitsGiveOneRun() {
    rig.clock.set(MORNING);
    define(HOURLY);
    rig.clock.advance(Duration.ofDays(2));

    try (Ticks one = schedules().start();
        Ticks another = schedules().start()) {
      awaitTick();
      rig.clock.advance(Duration.ofHours(1));
      awaitTick();
    }

    assertThat(runs(Rig.ID)).hasSize(1);
    assertThat(due()).isEqualTo("2026-05-03T10:00:00Z");
  }

  @Test
  void aTickThatAStalledHostPickedIsFiredByAnotherAndNotAgainWhenItWakes() {
    rig.clock.set(MORNING);
    define(HOURLY);
    var tasks = SCHEDULED_TASKS;
    var sql = rig.host().store().sql();
    sql.update(tasks)
        .set(tasks.PICKED, true)
        .set(tasks.LAST_HEARTBEAT, MORNING.toEpochMilli())
        .execute();
    long picked = sql.fetchSingle(tasks).getVersion();
    rig.clock.advance(Duration.ofHours(1));

    try (Ticks ticks = schedules().start()) {
      awaitTick();
    }
    rig.host().runner().cancel(runs(Rig.ID).get(0).id());
    schedules().fire(Rig.ID, picked);

    assertThat(runs(Rig.ID)).hasSize(1);
  }

  @Test
  void aPausedPipelineSkipsItsTicksAndHasNoNextTime() {
    rig.clock.set(MORNING);
    rig.define("enabled: false\n", connection(HOURLY));
    rig.clock.advance(Duration.ofHours(1));

    try (Ticks ticks = schedules().start()) {
      awaitTick();
    }

    assertThat(runs(Rig.ID)).isEmpty();
    assertThat(schedules().upcoming(Rig.ID)).isEmpty();
    rig.define("enabled: true\n", connection(HOURLY));
    assertThat(schedules().due(Rig.ID)).contains(Instant.parse("2026-05-01T10:00:00Z"));
  }

  @Test
  void editingTheScheduleMovesTheNextTimeAndIsNoEditOfTheSync() {
    rig.clock.set(MORNING);
    define(HOURLY);
    String digest = rig.host().definitions().pipeline(Rig.ID).connection().digest();

    define("{cron: '0 12 * * *'}");
    assertThat(schedules().upcoming(Rig.ID))
        .hasSize(5)
        .startsWith(Instant.parse("2026-05-01T12:00:00Z"), Instant.parse("2026-05-02T12:00:00Z"));
    define("manual");

    assertThat(schedules().due(Rig.ID)).isEmpty();
    assertThat(rig.host().definitions().pipeline(Rig.ID).connection().digest()).isEqualTo(digest);
  }

  @Test
  void aFollowerRunsOnceARunHasPassedEvenIfNoServerWasUp() {
    define("manual");
    follow("leads", Rig.ID);
    Run passed = rig.run();
    rig.db.execute("update customers set plan = 'paid' where id = 1");
    rig.api.behave(request -> FakeApi.Answer.of(422, "{}"));
    assertThat(rig.run().passed()).isFalse();
    rig.closeHost();

    try (Ticks ticks = schedules().start()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> !runs("leads").isEmpty());
    }

    assertThat(runs("leads"))
        .extracting(run -> run.trigger() + " " + run.triggeredBy())
        .containsExactly("after run:" + passed.id());
  }

  @Test
  void cyclesUnknownLeadersAndDeletingALeaderAreRefused() {
    define("manual");
    rig.run();
    follow("leads", Rig.ID);

    assertThatThrownBy(() -> define("{after: leads}"))
        .hasMessageContaining("customers after leads after customers");
    assertThatThrownBy(() -> define("{after: customers}")).hasMessageContaining("cycle");
    assertThatThrownBy(() -> define("{after: lead}"))
        .hasMessageContainingAll("connections.customers.schedule.after", "leads");
    assertThatThrownBy(() -> rig.host().states().delete(Rig.ID))
        .hasMessageContaining("run after it: leads");
    assertThat(rig.run().counts().unchanged()).isEqualTo(3);
  }

  private void follow(String id, String leader) {
    var definitions = rig.host().definitions();
    definitions.put(
        Kind.CONNECTION,
        id,
        Json.PROVIDER
            .createObjectBuilder(definitions.get(Kind.CONNECTION, leader))
            .add("schedule", Json.object().add("after", leader))
            .build());
  }

  private void awaitTick() {
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofMinutes(1))
        .until(() -> due().isAfter(rig.clock.instant()));
  }

  private Instant due() {
    return Instant.ofEpochMilli(
        rig.host().store().sql().fetchSingle(SCHEDULED_TASKS).getExecutionTime());
  }

  private void define(String schedule) {
    rig.define(connection(schedule));
  }

  private static String connection(String schedule) {
    return Rig.TABLE + Rig.batchesOf(10) + "schedule: " + schedule + "\n";
  }

  private Schedules schedules() {
    return rig.host().schedules();
  }

  private List<Run> runs(String connection) {
    return rig.host().runs().list(Runs.Filter.of(Optional.of(connection)), 100);
  }
}
