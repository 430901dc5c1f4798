package io.backhaul.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.run.Housekeeping;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.snowflake.StandIn.Executed;
import io.backhaul.sync.Scope;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** What keeps a warehouse awake. The numbers are those of docs/snowflake.md. */
class CostTest extends OnSnowflake {
  /** Apart from the lease's renewals and its release. */
  private record Statements(long all, long waking) {
    boolean within(int most, int mostWaking) {
      return all <= most && waking <= mostWaking;
    }
  }

  @Test
  void aRunMakesTheSameStatementsWhateverItsSize() {
    List<Statements> small = threeRuns(1_000);
    freshSchemas();

    assertThat(threeRuns(100_000)).isEqualTo(small);
    assertThat(small.get(0)).matches(first -> first.within(105, 65));
    assertThat(small.get(1)).matches(idle -> idle.within(70, 50));
    assertThat(small.get(2)).matches(busy -> busy.within(85, 65));
  }

  @Test
  void theStateSchemaIsMadeTransient() {
    assertThat(executed())
        .extracting(Executed::sql)
        .contains(account.expand("CREATE TRANSIENT SCHEMA IF NOT EXISTS \"$S\""));
  }

  @Test
  void failuresSpreadOverARunAreWrittenInOneStatement() {
    customers(4);
    define(
        UPSERT.replace(Rig.batchesOf(1000), "target: {upsert: {method: POST, path: /upsert}}\n"));
    Run run = rig.host().runner().reserve(Trigger.of(ID, "cli", Scope.NORMAL));
    api.behave(
        request -> {
          int earlier = Integer.parseInt(request.ids().get(0)) - 1;
          await().until(() -> rig.host().runs().get(run.id()).counts().rejected() >= earlier);
          return FakeApi.Answer.of(422, "No");
        });
    standIn.executed.clear();

    assertThat(rig.host().runner().drive(run).counts().rejected()).isEqualTo(4);

    assertThat(executed()).filteredOn(it -> it.sql().contains("VALUES (?")).hasSize(1);
  }

  @Test
  void aSlowDeliveryOnlyRenewsItsLeaseAndOutlastsItsSessions() throws SQLException {
    account = new Account(rig, url(), "12s");
    customers(600);
    define(UPSERT.replace("1000", "100"));
    CountDownLatch gate = new CountDownLatch(1);
    api.behave(
        request -> {
          gate.await();
          return api.apply(request);
        });
    standIn.executed.clear();
    Run run = rig.host().runner().reserve(Trigger.of(ID, "cli", Scope.NORMAL));
    CompletableFuture<Run> running = rig.driveInBackground(run);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                executed().stream().anyMatch(it -> it.sql().contains("\"SYNC_OPERATION\" ("))
                    && lastAreRenewals(2));
    assertThat(executed())
        .filteredOn(Executed::wakesTheWarehouse)
        .extracting(Executed::tag)
        .containsOnly(
            "{\"app\":\"backhaul\",\"connection\":\"customers\",\"run\":\"" + run.id() + "\"}");

    standIn.expireSessions();
    standIn.executed.clear();
    await().atMost(Duration.ofMinutes(1)).until(() -> lastAreRenewals(1));
    assertThat(executed()).noneMatch(Executed::wakesTheWarehouse);
    gate.countDown();

    assertThat(running.join().status()).isEqualTo(Status.COMPLETED);
    assertThat(api.records).hasSize(600);
  }

  @Test
  void browsingRunsMakesNoStatementAndSweepingWakesTheWarehouseOnceADay() {
    customers(2);
    define(UPSERT);
    reject("ID", "1");
    Run run = run("added=2 succeeded=1 rejected=1");
    Housekeeping housekeeping = rig.host().housekeeping();
    standIn.logins.clear();

    assertThat(rig.host().runs().list(Runs.Filter.of(Optional.of(ID)), 20)).isNotEmpty();
    assertThat(rig.host().explanations().breakdown(run, true).toString()).contains("422");
    housekeeping.sweep();
    assertThat(standIn.logins).isEmpty();

    rig.clock.advance(Duration.ofDays(31));
    housekeeping.sweep();
    assertThat(account.rows("select count(*) from $S.sync_log")).containsExactly("0");
    standIn.logins.clear();
    rig.clock.advance(Duration.ofHours(23));
    housekeeping.sweep();
    assertThat(standIn.logins).isEmpty();
  }

  private List<Statements> threeRuns(int rows) {
    customers(rows);
    define(MIRROR);
    Statements first = statements("added=%d succeeded=%d".formatted(rows, rows));
    Statements idle = statements("");
    account.rows(
        "update $M.customers set plan = 'pro' where id % 10 = 0",
        "update $M.customers set id = -id where id % 10 = 1");
    String counts = "added=%1$d changed=%1$d removed=%1$d succeeded=%2$d";
    return List.of(first, idle, statements(counts.formatted(rows / 10, rows * 3 / 10)));
  }

  private Statements statements(String counts) {
    standIn.executed.clear();
    run(counts);
    List<Executed> made = executed().stream().filter(it -> !it.renewsALease()).toList();
    return new Statements(made.size(), made.stream().filter(Executed::wakesTheWarehouse).count());
  }

  private static boolean lastAreRenewals(int count) {
    List<Executed> all = executed();
    return all.size() >= count
        && all.subList(all.size() - count, all.size()).stream().allMatch(Executed::renewsALease);
  }

  private static List<Executed> executed() {
    return List.copyOf(standIn.executed);
  }
}
