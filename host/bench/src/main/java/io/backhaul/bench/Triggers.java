package io.backhaul.bench;

import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Triggers of one connection while it runs: one after another, and then a thousand at once. */
final class Triggers implements Scenario {
  private static final int WARM_UP = 100;
  private static final int IN_TURN = 500;
  private static final int AT_ONCE = 1000;

  @Override
  public void run(Lab lab) throws Exception {
    Customers.create(lab.warehouse(), "triggered", 1000);
    lab.connect("table: triggered\n" + Lab.MIRROR);
    lab.sync(lab.warehouse().tally("triggered"));
    inTurn(lab);
    atOnce(lab);
  }

  private static void inTurn(Lab lab) throws IOException {
    Timings timings = new Timings();
    Set<String> runs = new TreeSet<>();
    for (int request = -WARM_UP; request < IN_TURN; request++) {
      long start = System.nanoTime();
      runs.add(lab.backhaul().queue(Lab.CONNECTION).getString("id"));
      if (request >= 0) {
        timings.add(Timings.since(start));
      }
    }
    requireOneAtATime(lab, runs);
    lab.report().add("Trigger").mustAnswerWithin(timings, 0.02);
  }

  /** Any answer but a success throws. */
  private static void atOnce(Lab lab) throws Exception {
    Tally changed = Customers.change(lab.warehouse(), "triggered", 0, "seats = seats + 1");
    CyclicBarrier ready = new CyclicBarrier(AT_ONCE + 1);
    ExecutorService callers = Executors.newFixedThreadPool(AT_ONCE);
    List<Future<JsonObject>> answers = new ArrayList<>();
    for (int caller = 0; caller < AT_ONCE; caller++) {
      answers.add(
          callers.submit(
              () -> {
                ready.await();
                return lab.backhaul().queue(Lab.CONNECTION);
              }));
    }
    callers.shutdown();
    ready.await();
    long start = System.nanoTime();
    Set<String> runs = new TreeSet<>();
    for (Future<JsonObject> answer : answers) {
      runs.add(answer.get().getString("id"));
    }
    double seconds = Timings.since(start);
    requireOneAtATime(lab, runs);
    lab.sink().take().require(changed);
    lab.report()
        .add("%,d triggers at once".formatted(AT_ONCE))
        .note("all accepted in %.2f s; %d runs, none overlapping".formatted(seconds, runs.size()));
  }

  /** The ids are in the order of time. */
  private static void requireOneAtATime(Lab lab, Set<String> ids) throws IOException {
    Instant free = Instant.MIN;
    for (String id : ids) {
      JsonObject run = lab.backhaul().end(lab.backhaul().get("/runs/" + id));
      if (!run.getBoolean("passed") || Instant.parse(run.getString("started_at")).isBefore(free)) {
        throw new IllegalStateException(
            "Expected a run that passed after %s, but it is %s".formatted(free, run));
      }
      free = Instant.parse(run.getString("finished_at"));
    }
  }
}
