package io.backhaul.run;

import io.backhaul.plugin.Watch;
import io.backhaul.threads.Stop;
import io.backhaul.warehouse.Fence;
import io.backhaul.warehouse.Ledger;
import io.backhaul.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Lends out warehouse sessions under one lease, and can cancel whatever they are doing. */
final class Sessions implements AutoCloseable {
  /** A session that has been idle for longer may have been dropped. */
  private static final Duration FRESH = Duration.ofSeconds(2);

  private record Idle(Warehouse session, long since) {}

  final Fence fence;
  private final Stop stop;
  private final Deque<Idle> idle = new ArrayDeque<>();
  private final Set<Warehouse> busy = ConcurrentHashMap.newKeySet();

  Sessions(Fence fence, Stop stop) {
    this.fence = fence;
    this.stop = stop;
  }

  <T> T ask(Function<Ledger, T> work) {
    return lend(session -> work.apply(new Ledger(session, fence)));
  }

  void tell(Consumer<Ledger> work) {
    use(session -> work.accept(new Ledger(session, fence)));
  }

  void use(Consumer<Warehouse> work) {
    lend(
        session -> {
          work.accept(session);
          return session;
        });
  }

  /** Takes over the idle sessions of others. */
  void adopt(Sessions others) {
    for (var session = others.reuse(); session.isPresent(); session = others.reuse()) {
      keep(session.get());
    }
  }

  void cancel() {
    busy.forEach(Warehouse::cancel);
  }

  synchronized void closeStale() {
    while (!idle.isEmpty() && System.nanoTime() - idle.getLast().since() > FRESH.toNanos()) {
      idle.removeLast().session().close();
    }
  }

  @Override
  public synchronized void close() {
    idle.forEach(it -> it.session().close());
    idle.clear();
  }

  private <T> T lend(Function<Warehouse, T> work) {
    stop.check();
    Warehouse session = reuse().orElseGet(() -> Watch.over(stop, fence::open));
    session.obey(stop);
    busy.add(session);
    boolean sound = false;
    try {
      // One watched thread for all of it, rather than a change of threads for each call.
      T result = Watch.over(stop, () -> work.apply(session));
      sound = true;
      return result;
    } finally {
      busy.remove(session);
      if (sound) {
        keep(session);
      } else {
        session.close();
      }
    }
  }

  private synchronized Optional<Warehouse> reuse() {
    closeStale();
    while (!idle.isEmpty() && !fence.upToDate(idle.getFirst().session())) {
      idle.removeFirst().session().close();
    }
    return Optional.ofNullable(idle.poll()).map(Idle::session);
  }

  private synchronized void keep(Warehouse session) {
    idle.push(new Idle(session, System.nanoTime()));
  }
}
