package io.backhaul.run;

import io.backhaul.definition.Pipeline;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.Fence;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Triggers, executes and cancels runs. Each connection's runs go one at a time, oldest first. */
public final class Runner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Runner.class);

  /** How soon another process's doings are noticed. */
  static final Duration POLL = Duration.ofMillis(250);

  private static final Duration SHUTDOWN = Duration.ofSeconds(20);

  private final Engine engine;
  private final Runs runs;
  private final String owner = UUID.randomUUID().toString();

  /** The connections that a thread of this process is working on. */
  private final Map<String, Stop> working = new ConcurrentHashMap<>();

  private final Map<String, Stop> executing = new ConcurrentHashMap<>();

  /**
   * A flood of triggers queues here. At the store it would stand before each write of every run.
   */
  private final ReentrantLock triggering = new ReentrantLock(true);

  private volatile boolean closed;
  private long changes;

  public Runner(Engine engine, Runs runs) {
    this.engine = engine;
    this.runs = runs;
  }

  /** Queues a run for a {@link Dispatcher}, in this process or another. */
  public Run trigger(Trigger trigger) {
    return enqueue(trigger, Optional.empty());
  }

  /** Queues a run that this process will {@link #drive}. */
  public Run reserve(Trigger trigger) {
    return enqueue(trigger, Optional.of(owner));
  }

  /** Returns once the run has ended, executing it and any before it that nobody else is. */
  public Run drive(Run run) {
    while (!closed && !runs.get(run.id()).status().ended()) {
      if (!executeNext(run.connection())) {
        Claim.keepAlive(engine.store(), owner);
        await(() -> closed || runs.get(run.id()).status().ended(), POLL);
      }
    }
    return runs.get(run.id());
  }

  /** The run, as soon as it has ended or the time is up. */
  public Run await(String runId, Duration most) {
    await(() -> closed || runs.get(runId).status().ended(), most);
    return runs.get(runId);
  }

  /** Returns at once. A run that has ended stays as it is. */
  public Run cancel(String runId) {
    runs.requestCancel(runs.get(runId).id());
    Optional.ofNullable(executing.get(runId)).ifPresent(stop -> stop.request(new Stop.Canceled()));
    changed();
    return runs.get(runId);
  }

  /** Cancels a run that is being driven, and pauses an earlier one that was resumed to reach it. */
  public void abandon(Run run) {
    Optional<Stop> earlier = Optional.ofNullable(working.get(run.connection()));
    cancel(run.id());
    if (runs.get(run.id()).startedAt().isEmpty()) {
      earlier.ifPresent(stop -> stop.request(new Stop.Paused()));
    }
  }

  /** Pauses the runs in progress, so that the next process resumes them. */
  @Override
  public void close() {
    closed = true;
    working.values().forEach(stop -> stop.request(new Stop.Paused()));
    changed();
    await(working::isEmpty, SHUTDOWN);
  }

  /** Executes the connection's next run. Returns false if none can start now. */
  boolean executeNext(String connection) {
    Stop stop = new Stop();
    if (working.putIfAbsent(connection, stop) != null) {
      return false;
    }
    try {
      return !closed
          && Claim.next(engine.store().sql(), connection, owner, engine.store().now()).isPresent()
          && lease(connection, stop);
    } finally {
      RunLines.leave();
      working.remove(connection);
      changed();
    }
  }

  /** A run that has ended keeps its lease while it prunes. Waits for that, but for no run. */
  void awaitPruned(String connection) {
    await(
        () -> !working.containsKey(connection) || runs.waitingConnections().contains(connection),
        SHUTDOWN);
  }

  /** Waits until the condition holds, asking again whenever a run changes and at each poll. */
  void await(BooleanSupplier condition, Duration most) {
    long deadline = System.nanoTime() + most.toNanos();
    for (long seen = changes(); !condition.getAsBoolean(); seen = changes()) {
      long left = deadline - System.nanoTime();
      if (left <= 0 || !awaitChange(seen, Math.min(left, POLL.toNanos()))) {
        return;
      }
    }
  }

  synchronized long changes() {
    return changes;
  }

  private Run enqueue(Trigger trigger, Optional<String> executor) {
    Pipeline pipeline = engine.definitions().pipeline(trigger.connection());
    RefusedException.ifPaused(pipeline);
    triggering.lock();
    try {
      return runs.enqueue(trigger, pipeline.source().id(), executor);
    } finally {
      triggering.unlock();
      changed();
    }
  }

  private boolean lease(String connection, Stop stop) {
    Pipeline pipeline;
    Optional<Fence> taken;
    try {
      pipeline = engine.definitions().pipeline(connection);
      taken = Fence.tryTake(pipeline.source().warehouse(), connection);
    } catch (RuntimeException | LinkageError e) {
      return claim(connection).map(claim -> fail(claim, e)).isPresent();
    }
    if (taken.isEmpty()) {
      return false;
    }
    try (Fence fence = taken.get()) {
      Optional<Claim> claimed = claim(connection);
      claimed.ifPresent(claim -> execute(pipeline, claim, fence, stop));
      return claimed.isPresent();
    }
  }

  private void execute(Pipeline pipeline, Claim claim, Fence fence, Stop stop) {
    String id = claim.run.id();
    executing.put(id, stop);
    try {
      claim.reads(pipeline.source().id());
      engine
          .clients()
          .using(
              pipeline.destination(),
              client -> {
                new Execution(engine, pipeline, claim, fence, client, stop).run(this::changed);
                return client;
              });
    } catch (RuntimeException e) {
      if (!claim.stillOurs()) {
        LOG.warn("After run {}: {}", id, RunLines.describe(e));
      } else {
        fail(claim, e);
      }
    } finally {
      executing.remove(id);
    }
  }

  /** Ends a run that could not reach its state. The next run closes what it left open. */
  private Claim fail(Claim claim, Throwable cause) {
    claim.finish(
        claim.cancelRequested ? Status.CANCELED : Status.FAILED,
        claim.progress,
        Optional.of(RunLines.describe(cause)).filter(error -> !claim.cancelRequested),
        engine.clock().instant(),
        sql -> {});
    return claim;
  }

  private Optional<Claim> claim(String connection) {
    Optional<Claim> claimed = Claim.take(engine, connection, owner);
    claimed.ifPresent(claim -> RunLines.started(claim.run));
    return claimed;
  }

  synchronized void changed() {
    changes++;
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  private synchronized boolean awaitChange(long seen, long nanos) {
    try {
      if (changes == seen) {
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
