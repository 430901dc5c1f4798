package io.backhaul.histories;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.definition.Kind;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.run.Runner;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.spi.Json;
import io.backhaul.sync.Scope;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One connection's life, chosen by a seed: edits and faulty runs, then one healthy run. */
final class History {
  enum Fault {
    NONE,
    CANCEL,
    SHUTDOWN,
    CRASH,
    CRASH_AND_LOSE_HOME,
    DROPPED_SESSIONS,
    WAREHOUSE_DOWN
  }

  private static final AtomicInteger EPOCHS = new AtomicInteger();

  private final Rig rig;
  private final Link link;
  private final Consumer<Fault> struck;
  private final Random random;
  private final String id = "h" + EPOCHS.incrementAndGet();
  private final List<String> story = new ArrayList<>();
  private final Source source;
  private final Service service;
  private final String settings;
  private final boolean retryFailed;
  private Worker worker;

  /** The records that every version of the model had since the oldest unfinished run began. */
  private Set<String> live;

  History(Rig rig, Link link, Worker worker, Service service, long seed, Consumer<Fault> struck) {
    this.rig = rig;
    this.link = link;
    this.worker = worker;
    this.struck = struck;
    random = new Random(new Random(seed).nextLong() * 31 + seed);
    this.service = service;
    retryFailed = random.nextInt(4) > 0;
    source = new Source(rig.db, random, service.matched());
    settings =
        """
        "source": "warehouse", "destination": "app", %s, "primary_key": "id", "retry_failed": %s,
        "delete_guard": {"enabled": %s, "small_min_rows": 2}"""
            .formatted(
                random.nextBoolean()
                    ? "\"table\": \"customers\""
                    : "\"query\": \"select * from customers\"",
                retryFailed,
                random.nextBoolean());
    story.add("seed " + seed + ": " + settings);
  }

  /** Returns the worker that the history ended with. */
  Worker play() {
    try {
      for (int runs = 2 + random.nextInt(3); runs > 0; runs--) {
        source.edit();
        faultyRun();
      }
      source.repair();
      healthyRun();
      worker.definitions.delete(Kind.CONNECTION, id);
      return worker;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(String.join("\n", story) + "\n" + e.getMessage(), e);
    }
  }

  private void faultyRun() {
    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
    boolean atRequest = random.nextBoolean();
    AtomicInteger steps = new AtomicInteger(1 + random.nextInt(atRequest ? 4 : 170));
    int percent = List.of(0, 0, 20, 60).get(random.nextInt(4));
    Scope scope = random.nextInt(10) == 0 ? Scope.FULL : Scope.NORMAL;
    String mode = random.nextInt(8) == 0 ? "upsert" : "mirror";
    story.add(
        "%s %s, %d%% faults, %s at %s %s: %s"
            .formatted(
                mode,
                scope,
                percent,
                fault,
                atRequest ? "request" : "message",
                steps,
                source.rows));

    int epoch = define(mode);
    Runner runner = worker.runner;
    Run queued = runner.reserve(Trigger.of(id, "cli", scope));
    Object striking = new Object();
    Runnable step =
        () -> {
          synchronized (striking) {
            if (steps.decrementAndGet() == 0) {
              strike(fault, runner, queued);
            }
          }
        };
    service.open(epoch, percent, retryFailed, live, atRequest ? step : () -> {});
    link.watch(atRequest ? () -> {} : step);
    Run run = runner.drive(queued);
    boolean hit;
    synchronized (striking) {
      hit = steps.getAndSet(-1) <= 0 && fault != Fault.NONE;
    }
    service.shut();
    link.mend();
    if (hit) {
      struck.accept(fault);
      recover(fault);
    }
    check(run, !hit || fault == Fault.CANCEL);
  }

  private void strike(Fault fault, Runner runner, Run run) {
    switch (fault) {
      case NONE -> {}
      case CANCEL -> runner.cancel(run.id());
      case SHUTDOWN -> new Thread(runner::close).start();
      case DROPPED_SESSIONS -> link.cut(false);
      case WAREHOUSE_DOWN -> link.cut(true);
      case CRASH, CRASH_AND_LOSE_HOME -> {
        worker.silence();
        service.shut();
        link.cut(true);
        new Thread(runner::close).start();
      }
    }
  }

  private void recover(Fault fault) {
    if (fault == Fault.CRASH_AND_LOSE_HOME) {
      worker.close();
      worker = HistoriesTest.worker(rig, link);
    } else {
      worker.restart();
    }
  }

  private void healthyRun() {
    story.add("healthy: " + source.rows);
    service.open(define("mirror"), 0, false, live, () -> {});
    Map<String, String> expected =
        source.rows.stream()
            .collect(
                toMap(source::identity, row -> row.id() + " " + row.email() + " " + row.plan()));
    for (int runs = service.runsToSettle(); runs > 0; runs--) {
      Run run = drive(Trigger.of(id, "cli", Scope.NORMAL));
      if (run.status() == Status.HELD) {
        run = drive(Trigger.approving(run, "cli"));
      }
      assertThat(run.status()).isEqualTo(Status.COMPLETED);
      assertThat(run.counts().unsent()).isZero();
      assertThat(service.records(expected.keySet())).containsAllEntriesOf(expected);
    }
    assertThat(service.records(expected.keySet())).as("the destination").isEqualTo(expected);
  }

  private Run drive(Trigger trigger) {
    Run run = worker.runner.drive(worker.runner.reserve(trigger));
    check(run, true);
    return run;
  }

  private void check(Run run, boolean logged) {
    story.add("  -> %s %s %s".formatted(run.status(), run.counts(), run.error().orElse("")));
    service.takeRequests().forEach(it -> story.add("     " + it));
    Counts counts = Rig.checked(run).counts();
    assertThat(service.violations()).isEmpty();
    assertThat(run.error().orElse("")).doesNotContain("unexpectedly");
    if (run.status().ended()) {
      live = null;
    }
    if (logged && counts.queried() + counts.operations() > 0) {
      assertThat(counts.queried()).isEqualTo(source.rows.size());
      assertThat(counts.invalid()).isEqualTo(source.rows.size() - source.valid().size());
      List<String> outcomes =
          rig.logged(run).stream().map(line -> line.substring(line.lastIndexOf('|') + 1)).toList();
      assertThat(
              List.of("succeeded", "rejected", "invalid", "skipped", "unsent").stream()
                  .map(outcome -> outcomes.stream().filter(outcome::equals).count()))
          .as("sync_log")
          .containsExactly(
              counts.succeeded(),
              counts.rejected(),
              counts.invalid(),
              counts.skipped(),
              counts.unsent());
    }
  }

  private int define(String mode) {
    Set<String> now = new HashSet<>();
    source.rows.forEach(row -> now.add(source.identity(row)));
    if (live != null) {
      now.retainAll(live);
    }
    live = now;
    int epoch = EPOCHS.incrementAndGet();
    put(
        Kind.DESTINATION,
        "app",
        "%s, \"concurrency\": %d, \"max_attempts\": 2, \"backoff\": \"1ms\""
            .formatted(service.destination(epoch), 1 + random.nextInt(3)));
    String connection = service.connection();
    story.add(connection);
    put(Kind.CONNECTION, id, "%s, \"mode\": \"%s\", %s".formatted(settings, mode, connection));
    return epoch;
  }

  private void put(Kind kind, String name, String members) {
    worker.definitions.put(kind, name, Json.parse("{" + members + "}").asJsonObject());
  }
}
