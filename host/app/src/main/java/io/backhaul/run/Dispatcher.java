package io.backhaul.run;

import io.backhaul.threads.Threads;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** In a server, starts queued runs and resumes interrupted ones, a bounded number at a time. */
public final class Dispatcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  /** The heap that a run of large rows may need. */
  private static final long RUN_BYTES = 60 << 20;

  private static final long MOST_RUNS =
      Math.max(2, Math.min(8, Runtime.getRuntime().maxMemory() / RUN_BYTES));

  private final Runner runner;
  private final Runs runs;
  private final Set<String> active = ConcurrentHashMap.newKeySet();

  /** When each connection that someone else was running may be tried again. */
  private final Map<String, Long> resting = new ConcurrentHashMap<>();

  private volatile boolean closed;

  private Dispatcher(Runner runner, Runs runs) {
    this.runner = runner;
    this.runs = runs;
  }

  public static Dispatcher start(Runner runner, Runs runs) {
    Dispatcher dispatcher = new Dispatcher(runner, runs);
    spawn("dispatcher", dispatcher::dispatch);
    return dispatcher;
  }

  /** Starts no more runs. Closing the runner pauses those in progress. */
  @Override
  public void close() {
    closed = true;
  }

  private void dispatch() {
    while (!closed) {
      long seen = runner.changes();
      logFailure(this::startWaiting);
      runner.await(() -> runner.changes() != seen, Runner.POLL);
    }
  }

  private void startWaiting() {
    resting.values().removeIf(until -> until - System.nanoTime() < 0);
    for (String connection : runs.waitingConnections()) {
      if (active.size() < MOST_RUNS && !resting.containsKey(connection) && active.add(connection)) {
        spawn("run-" + connection, () -> work(connection));
      }
    }
  }

  private void work(String connection) {
    resting.put(connection, System.nanoTime() + Runner.POLL.toNanos());
    try {
      logFailure(
          () -> {
            if (runner.executeNext(connection)) {
              resting.remove(connection);
            }
          });
    } finally {
      active.remove(connection);
      runner.changed();
    }
  }

  /** The store may be busy or full for a while, and the queue must outlast that. */
  private void logFailure(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      if (!closed) {
        LOG.warn("Cannot start a run, and will try again: {}", RunLines.describe(e));
      }
    }
  }

  private static void spawn(String name, Runnable work) {
    Threads.daemon(name, work).start();
  }
}
