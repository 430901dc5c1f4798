package io.backhaul.delivery;

import io.backhaul.plugin.Watch;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import io.backhaul.sync.OwedRow;
import io.backhaul.threads.Stop;
import io.backhaul.threads.Threads;
import io.backhaul.threads.Ticker;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Sends one wave of a run: rows of one operation, read on the calling thread. */
public final class Delivery {
  /**
   * What a run lends to its deliveries.
   *
   * @param lease throws if the run may send no more
   * @param scratch a folder for rows that wait for a slow destination
   */
  public record Job(
      Target target,
      DestinationClient client,
      RunContext run,
      OutcomeSink outcomes,
      Capture capture,
      Runnable lease,
      Stop stop,
      Clock clock,
      Path scratch) {}

  /** How long the warehouse's query may be kept open by a destination that is slower than it. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Duration GRACE = Duration.ofSeconds(5);

  private final Job job;
  private final Sizes sizes;
  private final Backlog backlog;
  private final Health health;
  private final Schedule schedule;
  private final List<Thread> couriers = new ArrayList<>();

  /** Ends the reading alone, when there is no point in it any more. */
  private final Stop reading = new Stop();

  private Delivery(Job job, Backlog backlog) {
    this.job = job;
    this.backlog = backlog;
    sizes = Sizes.of(job.target());
    health = new Health(sizes.rows());
    schedule = new Schedule(backlog, health, sizes.bytesInFlight(), job.stop());
  }

  /**
   * Returns when each row has an outcome, or the run must stop, or the destination proves broken.
   *
   * @param rows feeds its argument each row, with the reason why it is unfit if it is
   * @return what is wrong with the destination, if it is broken for this operation
   */
  public static Optional<SyncException> send(
      Job job, Operation operation, Consumer<BiConsumer<OwedRow, Optional<String>>> rows) {
    try (Backlog backlog = new Backlog(job.scratch(), operation, PATIENCE)) {
      Delivery delivery = new Delivery(job, backlog);
      delivery.read(rows);
      delivery.finish();
      return delivery
          .health
          .broken()
          .map(
              problem ->
                  new DestinationException(
                      "Stopped sending %ss, which stay owed: destination '%s' %s."
                          .formatted(
                              operation.word(), job.client().definition.id(), problem.what()),
                      problem.answer()));
    }
  }

  /** After a run's last wave, gives the target a moment that no cancel or failure cuts short. */
  public static void conclude(Job job) {
    Stop grace = new Stop();
    Http http =
        request -> {
          job.lease().run();
          return job.client().send(request, Map.of(), DestinationClient.Observer.NONE, grace);
        };
    try (Ticker limit = new Ticker("grace-" + job.run().runId(), grace::fail)) {
      limit.every(GRACE, () -> grace.request(new Stop.Canceled()));
      Watch.over(
          grace,
          () -> {
            job.target().finish(http, job.run());
            return true;
          });
    } catch (SyncException leftToTheNextRun) {
      // Every row has its outcome or stays owed, so this is no reason to fail the run.
    }
  }

  private void read(Consumer<BiConsumer<OwedRow, Optional<String>>> rows) {
    Failures failures = new Failures(job);
    Batcher batcher = new Batcher(sizes.mostRows(), sizes.bytes(), this::queue);
    try {
      rows.accept(
          (row, unfit) -> {
            if (unfit.isPresent()) {
              failures.unfit(row, false, unfit.get());
            } else {
              batcher.add(row);
            }
          });
      batcher.finish();
    } catch (RuntimeException e) {
      if (!reading.requested()) {
        job.stop().fail(e);
      }
    }
    schedule.arrived(true);
  }

  private void queue(List<List<OwedRow>> batches, long weight) {
    backlog.add(batches, weight, reading);
    int most = job.client().definition.limits().concurrency();
    // A large batch may be cut into many.
    int wanted =
        sizes.large().isPresent() ? most : Math.min(most, couriers.size() + batches.size());
    while (couriers.size() < wanted) {
      Thread courier = Threads.daemon("courier-" + job.run().runId(), this::carry);
      courier.setUncaughtExceptionHandler((thread, failure) -> job.stop().fail(failure));
      couriers.add(courier);
      courier.start();
    }
    schedule.arrived(false);
  }

  private void carry() {
    try {
      new Courier(job, sizes, schedule, health).work();
    } finally {
      reading.request(new Stop.Canceled());
    }
  }

  private void finish() {
    couriers.forEach(courier -> job.stop().interruptibly(courier::join));
    if (!job.stop().requested()) {
      health.finished();
    }
    // A paused run goes on with these rows when it resumes.
    if (!job.stop().paused()) {
      Failures failures = new Failures(job);
      schedule.unfinished().stream()
          .filter(batch -> batch.landed || batch.setback.isPresent())
          .forEach(failures::unsent);
    }
  }
}
