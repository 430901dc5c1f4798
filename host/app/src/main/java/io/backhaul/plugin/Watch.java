package io.backhaul.plugin;

import static java.util.Objects.requireNonNull;

import io.backhaul.threads.Stop;
import io.backhaul.threads.Threads;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Has a plugin's code run on another thread, so that its caller can walk away if it hangs. Java
 * cannot end that thread, but it is never let back into the host.
 */
public final class Watch {
  /** One call into a plugin, and how long it may be silent. */
  record Visit(PluginVersion plugin, String method, Duration limit) {}

  interface Work<T> {
    @Nullable T run(Watch watch) throws Exception;
  }

  /** Unwinds a thread that was given up on, past every handler that would act on its failure. */
  static final class AbandonedError extends Error {
    AbandonedError() {
      super("Backhaul has given up on this call.");
    }
  }

  /** Time is counted in polls, so a process that was suspended does not blame its plugins. */
  private static final Duration POLL = Duration.ofMillis(100);

  private static final long POLLS_TO_STOP = 30;
  private static final long MOVE = 1 << 16;
  private static final ThreadLocal<Watch> CURRENT = new ThreadLocal<>();

  /** Crossings in the high bits, calls inside the host in the low. Negative once abandoned. */
  private final AtomicLong state = new AtomicLong(1);

  private final BooleanSupplier stopping;
  private volatile @Nullable Visit visit;
  private @Nullable Thread worker;
  private long polled;
  private long silentPolls;
  private long pollsSinceStop;

  private Watch(BooleanSupplier stopping) {
    this.stopping = stopping;
  }

  /**
   * Does work whose calls into a destination must end soon after a stop. They share one thread,
   * which spares each a change of threads.
   *
   * @throws PluginException if a call hangs. The work is then left where it stands
   */
  public static <T> T over(Stop stop, Supplier<T> work) {
    String name = Thread.currentThread().getName() + "-watched";
    try {
      return requireNonNull(
          new Watch(stop::requested)
              .await(task -> Threads.daemon(name, task).start(), watch -> work.get()));
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new UndeclaredThrowableException(checked);
    }
  }

  static <T> @Nullable T call(Visit visit, BooleanSupplier canceled, Work<T> code)
      throws Throwable {
    Watch outer = CURRENT.get();
    if (outer != null) {
      return outer.visit(visit, code);
    }
    return new Watch(canceled)
        .await(visit.plugin().plugin.threads(), watch -> watch.visit(visit, code));
  }

  /** The plugin calls the host, which answers for that time itself. */
  void enterHost() {
    if (state.addAndGet(MOVE + 1) < 0) {
      throw new AbandonedError();
    }
  }

  void leaveHost() {
    state.addAndGet(MOVE - 1);
  }

  private <T> @Nullable T visit(Visit call, Work<T> code) throws Exception {
    // The host may call the plugin again from within one of its callbacks.
    Visit around = visit;
    visit = call;
    leaveHost();
    Object result = null;
    try {
      T answer = code.run(this);
      result = answer;
      return answer;
    } finally {
      back(result, around);
    }
  }

  private void back(@Nullable Object result, @Nullable Visit around) throws Exception {
    try {
      enterHost();
      visit = around;
    } catch (AbandonedError late) {
      // A lease that came too late would otherwise renew itself for ever.
      Object content = result instanceof Optional<?> optional ? optional.orElse(null) : result;
      if (content instanceof AutoCloseable unwanted) {
        unwanted.close();
      }
      throw late;
    }
  }

  private <T> @Nullable T await(Executor threads, Work<T> work) throws Throwable {
    Map<String, String> logContext = MDC.getCopyOfContextMap();
    FutureTask<T> task = new FutureTask<>(() -> perform(work, logContext));
    threads.execute(task);
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return task.get(POLL.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException failed) {
          throw requireNonNull(failed.getCause());
        } catch (InterruptedException e) {
          interrupted = true;
          interruptWorker();
        } catch (TimeoutException stillWorking) {
          poll();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private <T> @Nullable T perform(Work<T> work, Map<String, String> logContext) throws Exception {
    workOn(Thread.currentThread());
    CURRENT.set(this);
    MDC.setContextMap(logContext);
    try {
      return work.run(this);
    } finally {
      MDC.clear();
      CURRENT.remove();
      workOn(null);
    }
  }

  private void poll() {
    long now = state.get();
    Visit call = visit;
    silentPolls = now == polled ? silentPolls + 1 : 0;
    polled = now;
    if (now % MOVE != 0 || call == null) {
      return;
    }
    boolean deaf = stopping.getAsBoolean() && ++pollsSinceStop > POLLS_TO_STOP;
    boolean hung = POLL.multipliedBy(silentPolls).compareTo(call.limit()) >= 0;
    if ((deaf || hung) && state.compareAndSet(now, Long.MIN_VALUE)) {
      interruptWorker();
      String why =
          hung
              ? "it gave no sign of life for %d s".formatted(call.limit().toSeconds())
              : "it did not stop when asked to";
      throw new PluginException(
          call.plugin(), "hung in %s: %s".formatted(call.method(), why), null);
    }
  }

  private synchronized void workOn(@Nullable Thread thread) {
    worker = thread;
  }

  private synchronized void interruptWorker() {
    if (worker != null) {
      worker.interrupt();
    }
  }
}
