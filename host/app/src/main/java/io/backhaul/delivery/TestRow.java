package io.backhaul.delivery;

import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import io.backhaul.sync.Exchange;
import io.backhaul.sync.Failure;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Receipt;
import io.backhaul.sync.RowStatus;
import io.backhaul.threads.Stop;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** Delivers one row as a run would, but ends at the first failure, since somebody is waiting. */
public final class TestRow implements OutcomeSink, Capture.Sink {
  /** What became of the row. */
  public enum Verdict {
    DELIVERED,
    /** Not applied. */
    REJECTED,
    /** May have been applied. */
    UNCONFIRMED
  }

  private final Stop stop = new Stop();
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private volatile Verdict verdict = Verdict.REJECTED;
  private volatile Optional<String> reason = Optional.empty();

  private TestRow() {}

  public static TestRow send(
      OwedRow row,
      Target target,
      DestinationClient client,
      RunContext run,
      Clock clock,
      Path scratch) {
    TestRow test = new TestRow();
    Capture capture = new Capture(Optional.of(test), client.redactor());
    Delivery.send(
        new Delivery.Job(target, client, run, test, capture, () -> {}, test.stop, clock, scratch),
        row.operation(),
        rows -> rows.accept(row, Optional.empty()));
    if (test.stop.reason().orElse(null) instanceof Stop.Failed failed) {
      test.reason =
          Optional.of(client.redactor().reason(String.valueOf(failed.cause().getMessage())));
    }
    return test;
  }

  public Verdict verdict() {
    return verdict;
  }

  /** What went wrong, where the exchanges may not say. */
  public Optional<String> reason() {
    return reason;
  }

  public List<Exchange> exchanges() {
    return List.copyOf(exchanges);
  }

  @Override
  public void keep(Exchange exchange, boolean failed) {
    exchanges.add(exchange);
    if (failed) {
      stop.request(new Stop.Canceled());
    }
  }

  @Override
  public void delivered(List<OwedRow> rows, List<Receipt> receipts) {
    verdict = Verdict.DELIVERED;
  }

  @Override
  public void failed(Failure failure) {
    verdict = failure.landed() ? Verdict.UNCONFIRMED : Verdict.REJECTED;
    reason = failure.reason().filter(it -> failure.status() == RowStatus.REJECTED);
  }
}
