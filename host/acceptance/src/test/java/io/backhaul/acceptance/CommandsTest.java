package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static io.backhaul.run.Status.COMPLETED;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig.Output;
import io.backhaul.run.Plan;
import io.backhaul.run.Run;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class CommandsTest extends Scenario {
  @Test
  void theExitCodeSaysHowARunEnded() {
    rig.withCustomers(10);
    Output done = rig.cli("run", ID, "-f", rig.file("", MIRROR).toString(), "--json");
    assertThat(done.code()).isZero();
    assertThat(done.lastLine().getString("status")).isEqualTo("completed");
    assertThat(rig.cli("run", "nobody").code()).isEqualTo(2);
    assertThat(rig.cli("run", ID, "--full", "--baseline").code()).isEqualTo(2);

    rejectId("1");
    Map.of("0", 3, "1", 0, "9.9%", 3, "10%", 0)
        .forEach(
            (most, code) -> {
              rig.define(MIRROR + "max_rejected: " + most);
              Output run = rig.cli("run", ID, "--full");
              assertThat(run.code()).as(most).isEqualTo(code);
              assertThat(run.out()).contains("Error    1 with code 4");
            });

    api.heal();
    sql("delete from customers");
    Output held = rig.cli("run", ID, "--json");
    assertThat(held.code()).isEqualTo(4);
    String id = held.lastLine().getString("id");
    assertThat(held.err()).contains("backhaul approve " + id);
    Output approved = rig.cli("approve", id);
    assertThat(approved.code()).isZero();
    assertThat(approved.out()).contains("Deletes to send: 10.");
    assertThat(rig.cli("approve", id).out()).contains("None of the deletes");
    assertThat(api.records).isEmpty();

    sql("drop table customers");
    Output failed = rig.cli("run", ID);
    assertThat(failed.code()).isOne();
    assertThat(failed.err()).contains("no table or view customers").doesNotContain("\tat ");
  }

  @Test
  void planAndCheckLeaveAFreshWarehouseEmptyAndSendNoRow() {
    rig.withCustomers(2).define(UPSERT);
    sql("insert into customers values (null, 'x', 'x')");

    Output plan = rig.cli("plan", ID);
    assertThat(plan.code()).isZero();
    assertThat(plan.out())
        .contains("2 added", "1 invalid", "POST " + api.url() + "/upsert", "user1@example.com");
    assertThat(api.requests()).isEmpty();

    Output check = rig.cli("check");
    assertThat(check.code()).as(check.err()).isZero();
    assertThat(check.out()).contains("source warehouse", "destination app", "Read 3 rows");
    assertThat(bodies()).containsOnly("");
    assertThat(rows("select nspname from pg_namespace where nspname = '_backhaul'")).isEmpty();

    rig.define(UPSERT + "mapping: {id: id, mail: emial}");
    check = rig.cli("check", ID);
    assertThat(check.code()).isOne();
    assertThat(check.err()).contains("'emial'", "id, email, plan");
  }

  @Test
  void aPlanChangesNoStateAndShowsTheRequestsOfTheNextRun() {
    synced(3, MIRROR);
    sql("delete from customers where id = 3; insert into customers values (4, 'new', 'pro')");
    rig.define(MIRROR + "mapping: {id: id, mail: email}");
    List<String> before = state();

    Plan plan = rig.host().trials().plan(ID, Scope.NORMAL);

    assertThat(state()).isEqualTo(before);
    run("added=1 changed=2 removed=1 succeeded=4");
    assertThat(plan.requests()).extracting(Plan.Sample::body).isEqualTo(bodies());
  }

  @Test
  void duringARunPlanWorksAndResetAndDeleteAreRefused() throws InterruptedException {
    rig.withCustomers(2).define(UPSERT);
    CountDownLatch arrived = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    api.behave(
        request -> {
          arrived.countDown();
          release.await();
          return api.apply(request);
        });
    CompletableFuture<Run> running = start(ID);
    arrived.await();
    sql("insert into customers values (3, 'new', 'pro')");

    assertThat(text(rig.host().trials().plan(ID, Scope.NORMAL).counts()))
        .isEqualTo("added=1 resent=2 unsent=3");
    assertThat(rig.cli("reset", ID).err()).contains("is running");
    assertThat(rig.cli("delete", "connection", ID).err()).contains("is running");

    release.countDown();
    assertThat(running.join().status()).isEqualTo(COMPLETED);
    run("added=1 succeeded=1");
  }

  @Test
  void resetSaysWhatIsOwedAndDeleteLeavesOnlyTheLog() {
    Run first = synced(3, MIRROR);
    reject(request -> true);
    sql("delete from customers where id = 3; update customers set plan = 'pro'");
    run("changed=2 removed=1 rejected=3");
    api.heal();

    assertThat(rig.cli("reset", ID).out()).contains("2 inserts and updates, 1 deletes");
    run("added=2 succeeded=2");

    assertThat(rig.cli("delete", "connection", ID).code()).isZero();
    assertThat(rows("select relname from pg_class where relname like '%\\_customers%'")).isEmpty();
    assertThat(rig.logged(first)).hasSize(3);
    sql("alter table customers add country text");
    rig.define(MIRROR);
    assertThat(run("added=2 succeeded=2").notes()).isEmpty();
    assertThat(rows("table _backhaul.rej_customers")).isEmpty();
  }

  @Test
  void twoConnectionsCanStartAtOnceOnAFreshWarehouse() throws IOException {
    rig.withCustomers(5).define(UPSERT);
    Path other = rig.file("", UPSERT);
    Files.writeString(other, Files.readString(other).replace("  customers:", "  others:"));
    rig.host().definitions().apply(other, Map.of());

    List<CompletableFuture<Run>> runs = List.of(start(ID), start("others"));

    assertThat(runs).map(run -> run.join().status()).containsOnly(COMPLETED);
    assertThat(rows("select connection_id, count(*) from _backhaul.sync_log group by 1 order by 1"))
        .containsExactly("customers|5", "others|5");
  }

  private CompletableFuture<Run> start(String connection) {
    return rig.driveInBackground(
        rig.host().runner().reserve(Trigger.of(connection, "cli", Scope.NORMAL)));
  }
}
