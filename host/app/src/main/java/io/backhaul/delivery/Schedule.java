package io.backhaul.delivery;

import io.backhaul.sync.OwedRow;
import io.backhaul.threads.Stop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * Chooses the batch that a free thread works on next. A batch that backs off holds no thread, and
 * unfinished batches come before new ones, which keeps few rows in memory.
 */
final class Schedule {
  /** The rows in flight or awaiting another attempt may take this much before no more are begun. */
  static final long MOST_BYTES = 16 << 20;

  private final PriorityQueue<Batch> waiting =
      new PriorityQueue<>(Comparator.comparingLong(batch -> batch.notBefore));

  /** Both halves of a split go out before either is split again, and the newest is split first. */
  private final Deque<Batch> parts = new ArrayDeque<>();

  private final Deque<Batch> toSplit = new ArrayDeque<>();
  private final Backlog backlog;
  private final Health health;
  private final Stop stop;
  private final long mostBytes;
  private long bytes;
  private int idle;
  private boolean allRead;

  /** Work on a batch: to send it, or to split it. */
  record Task(Batch batch, boolean split) {}

  Schedule(Backlog backlog, Health health, long mostBytes, Stop stop) {
    this.mostBytes = mostBytes;
    this.backlog = backlog;
    this.health = health;
    this.stop = stop;
  }

  /** Empty when nothing is left, or the destination is broken. Call {@link #done} afterwards. */
  synchronized Optional<Task> take() {
    while (true) {
      stop.check();
      if (health.broken().isPresent() || (allRead && bytes == 0 && backlog.isEmpty())) {
        notifyAll();
        return Optional.empty();
      }
      Optional<Task> task = next();
      if (task.isPresent()) {
        wakeOne();
        return task;
      }
      idle++;
      try {
        Batch soonest = waiting.peek();
        stop.await(this, soonest == null ? Long.MAX_VALUE : soonest.notBefore - System.nanoTime());
      } finally {
        idle--;
      }
    }
  }

  synchronized void done(Batch batch) {
    bytes -= batch.weight;
  }

  synchronized void retry(Batch batch, long delayNanos) {
    batch.notBefore = System.nanoTime() + delayNanos;
    bytes += batch.weight;
    waiting.add(batch);
  }

  synchronized void split(Batch batch) {
    bytes += batch.weight;
    toSplit.push(batch);
  }

  synchronized void send(Batch part) {
    bytes += part.weight;
    parts.add(part);
  }

  synchronized void arrived(boolean last) {
    allRead = last;
    wakeOne();
  }

  /** The batches that were attempted and have no outcome, once every thread has stopped. */
  synchronized List<Batch> unfinished() {
    List<Batch> all = new ArrayList<>(waiting);
    all.addAll(parts);
    all.addAll(toSplit);
    return all;
  }

  private Optional<Task> next() {
    if (!parts.isEmpty()) {
      return Optional.of(new Task(parts.remove(), false));
    }
    if (!toSplit.isEmpty()) {
      return Optional.of(new Task(toSplit.pop(), true));
    }
    if (!waiting.isEmpty() && waiting.element().notBefore - System.nanoTime() <= 0) {
      return Optional.of(new Task(waiting.remove(), false));
    }
    if (bytes > 0 && (bytes >= mostBytes || health.saturated())) {
      return Optional.empty();
    }
    Optional<List<OwedRow>> rows = backlog.poll();
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    Batch batch = new Batch(rows.get(), new Batch.Family());
    bytes += batch.weight;
    return Optional.of(new Task(batch, false));
  }

  /** Each thread that finds work wakes another, so hundreds never wake for one batch. */
  private void wakeOne() {
    if (idle > 0) {
      notify();
    }
  }
}
