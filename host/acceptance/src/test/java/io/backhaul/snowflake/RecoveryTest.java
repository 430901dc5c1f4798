package io.backhaul.snowflake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.snowflake.StandIn.Executed;
import io.backhaul.spi.source.Lease;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** DDL commits at once and no key is enforced, and still no crash loses a row. */
class RecoveryTest extends OnSnowflake {
  /**
   * A crash leaves the same behind at any point between two lasting changes, so by default one
   * point of each such stretch is tried. With -Dcrashes=all, every point is.
   */
  private static final boolean EVERY_POINT = "all".equals(System.getProperty("crashes"));

  private static final Duration PAST_THE_LEASE = Duration.ofMinutes(2);

  /** Each successor starts from the last crash, and itself crashes one statement further on. */
  @Test
  void aCrashAnywhereInMakingTheSharedTablesIsResumed() {
    customers(2);
    define(MIRROR);
    Set<String> tried = ConcurrentHashMap.newKeySet();
    AtomicReference<String> lastDdl = new AtomicReference<>("");
    Predicate<Executed> untried =
        statement -> {
          if (!migrates(statement)) {
            return false;
          }
          if (statement.sql().startsWith("INSERT")) {
            return tried.add("after " + lastDdl.get());
          }
          lastDdl.set(statement.sql());
          return tried.add(statement.sql());
        };
    int crashes = 0;
    while (crashBefore(untried)) {
      crashes++;
    }

    assertThat(crashes).isGreaterThan(12);
    assertThat(held("ID")).containsExactly("1", "2");
    assertThat(account.rows("select id from $S.databasechangelog")).doesNotHaveDuplicates();
    recovers(crashes, "ID", "PLAN", "EMAIL");
  }

  @Test
  void aCrashAnywhereInAFirstRunLosesNothing() {
    int point = 0;
    for (boolean crashed = true; crashed; point++) {
      freshSchemas();
      account.rows(
          "create table $M.customers (id number, email varchar, plan varchar)",
          "insert into $M.customers values (1, 'a', 'free'), (2, 'b', 'free')");
      define(MIRROR + "mapping: {ID: id, PLAN: plan}\n");
      crashed = crashAt(point);
      account.rows("update $M.customers set id = 3 where id = 1");
      define(MIRROR + "mapping: {ID: id, PLAN: plan, EMAIL: email}\n");

      recovers(point, "ID", "PLAN", "EMAIL");
    }
    assertThat(point).isGreaterThan(10);
  }

  @Test
  void aCrashAnywhereInALaterRunLosesNothingThoughTheNextMapsAnotherType() {
    customers(3);
    define(MIRROR + "snapshots: {keep: 2}\nmapping: {ID: id, PLAN: plan}\n");
    run("added=3 succeeded=3");
    int point = 0;
    for (boolean crashed = true; crashed; point++) {
      String mapping = MIRROR + "snapshots: {keep: 2}\nmapping: {ID: id, PLAN: plan, %s}\n";
      String shift = "update $M.customers set id = id + 1, plan = plan || '+'";
      account.rows(shift);
      define(mapping.formatted("N" + point + ": id, TEXT" + point + ": email"));
      crashed = crashAt(point);
      account.rows(shift, "alter table $M.customers add column c" + point + " number default 7");
      define(mapping.formatted("C" + point + ": c" + point));

      recovers(point, "ID", "PLAN", "C" + point);
      assertThat(api.records.values()).allMatch(row -> row.toString().endsWith(":7}"));
    }
    assertThat(point).isGreaterThan(10);
  }

  @Test
  void aSuccessorWaitsOutTheLeaseAndTheReplacedRunCanCommitNothing() {
    account = new Account(rig, url(), "12s");
    customers(1);
    define(UPSERT);
    run("added=1 succeeded=1");
    try (Fence stalled = Fence.tryTake(account.source, ID).orElseThrow();
        Warehouse session = stalled.open()) {
      Ledger ledger = new Ledger(session, stalled);
      ledger.takeOver(new Stop());
      assertThat(Fence.tryTake(account.source, ID)).isEmpty();
      standIn.advanceClock(PAST_THE_LEASE);

      run("");

      assertThatThrownBy(ledger::reset).hasMessageContaining("lost its lease");
    }
    run("");
  }

  @Test
  void aHolderWhoseSequenceASuccessorHasDroppedLosesItsLease() throws SQLException {
    account = new Account(rig, url(), "6s");
    try (Lease replaced = account.source.tryLease(ID).orElseThrow()) {
      account.rows("drop sequence \"$S\".\"LEASE_CUSTOMERS_1\"");

      await().until(() -> !replaced.held());

      assertThatThrownBy(replaced::open).hasMessageContaining("lapsed");
    }
  }

  @Test
  void aDiffThatSnowflakeRollsBackMidwayDoesNotCommitItsOtherHalf() {
    customers(2);
    define(UPSERT);
    run("added=2 succeeded=2");
    account.rows("update $M.customers set plan = 'pro'");
    standIn.watcher =
        statement -> {
          if (statement.sql().matches("(?s)DELETE FROM \\S+CURRENT_.*")) {
            standIn.rollBackTransactions();
          }
        };
    assertThat(rig.run().error().orElseThrow()).contains("lost its lease");
    standIn.watcher = statement -> {};

    run("changed=2 succeeded=2");
  }

  @Test
  void aKilledProcessIsResumedByOneStartedWithoutTheLauncher() throws Exception {
    customers(600);
    define(UPSERT.replace("1000", "100"));
    CountDownLatch gate = new CountDownLatch(1);
    api.forgetRequests();
    api.behave(
        request -> {
          gate.await();
          return api.apply(request);
        });
    Launched killed = rig.launch(Map.of("TZ", "Asia/Kolkata"), "run", ID);
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> !api.requests().isEmpty() || !killed.process().isAlive());
    assertThat(killed.process().isAlive()).as(killed.err()).isTrue();
    killed.process().destroyForcibly().waitFor();
    standIn.expireSessions();
    standIn.advanceClock(PAST_THE_LEASE);
    gate.countDown();

    Path log = rig.folder.resolve("successor.log");
    ProcessBuilder successor =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Dbackhaul.root=" + Rig.DISTRIBUTION,
                "-jar",
                Rig.DISTRIBUTION
                    .resolve(
                        "lib/"
                            + Rig.DISTRIBUTION
                                .getFileName()
                                .toString()
                                .replace("backhaul", "backhaul-app")
                            + ".jar")
                    .toString(),
                "--home",
                rig.home().toString(),
                "run",
                ID)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    successor.environment().putAll(rig.storeEnvironment());

    assertThat(successor.start().waitFor()).as(Files.readString(log)).isZero();
    assertThat(api.records).hasSize(600);
  }

  /** Runs until this point, from which nothing reaches Snowflake. False if the run ended first. */
  private boolean crashAt(int point) {
    AtomicInteger passed = new AtomicInteger();
    return crashBefore(
        statement -> (EVERY_POINT || lasts(statement)) && passed.getAndIncrement() == point);
  }

  private boolean crashBefore(Predicate<Executed> fatal) {
    AtomicBoolean dead = new AtomicBoolean();
    standIn.watcher =
        statement -> {
          if (dead.get() || fatal.test(statement)) {
            dead.set(true);
            throw Refusal.sessionGone();
          }
        };
    rig.run();
    standIn.watcher = statement -> {};
    standIn.advanceClock(PAST_THE_LEASE);
    return dead.get();
  }

  private static boolean lasts(Executed statement) {
    return statement.sql().matches("(?s)(COMMIT|DROP|CREATE (?!TEMP)|ALTER (?!SESSION)).*")
        && !migrates(statement);
  }

  private static boolean migrates(Executed statement) {
    return statement
        .sql()
        .matches("(?s)(CREATE \\w+ IF NOT EXISTS|ALTER SCHEMA|INSERT INTO \\S+CHANGELOG).*");
  }

  private void recovers(int point, String... fields) {
    String when = "after a crash at point " + point;
    assertThat(rig.run().error()).as(when).isEmpty();
    assertThat(held(fields))
        .as(when)
        .containsExactlyInAnyOrderElementsOf(
            account.rows("select " + String.join(", ", fields) + " from $M.customers"));
    List<String> expected =
        account.rows(
            """
            select 'snapshot_customers_' || sync_run_id from $S.sync_run where has_snapshot
            union select 'current_customers_' || state_id from $S.sync_run
            union select 'twice: ' || id from $S.sync_operation group by id having count(*) > 1
            union select 'open: ' || sync_run_id from $S.sync_run where finished_at is null""");
    assertThat(objects(""))
        .as(when)
        .filteredOn(name -> name.matches("(SNAPSHOT|CURRENT).*"))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .containsExactlyInAnyOrderElementsOf(expected);
  }
}
