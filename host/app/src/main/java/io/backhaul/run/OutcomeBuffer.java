package io.backhaul.run;

import io.backhaul.delivery.OutcomeSink;
import io.backhaul.sync.Failure;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.OwedRow;
import io.backhaul.sync.Receipt;
import io.backhaul.sync.Remembered;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Gathers outcomes for a moment, so that thousands of them cost one durable write. */
final class OutcomeBuffer implements OutcomeSink {
  /** Past this much error text, the thread that adds more writes it out. */
  private static final int MOST_CHARACTERS = 1 << 20;

  private final Consumer<OutcomeGroup> journal;
  private final boolean keepReasons;
  private final Object flushing = new Object();
  private final BitSet delivered = new BitSet();
  private List<Failure> failures = new ArrayList<>();
  private List<Receipt> receipts = new ArrayList<>();
  private Remembered remembered = Remembered.NOTHING;
  private long characters;
  private boolean resumed;
  private boolean intact = true;

  OutcomeBuffer(Consumer<OutcomeGroup> journal, boolean keepReasons) {
    this.journal = journal;
    this.keepReasons = keepReasons;
  }

  /** In a resumed run, any row may have been sent before, with no record of it. */
  synchronized void doubt() {
    resumed = true;
  }

  @Override
  public synchronized void delivered(List<OwedRow> rows, List<Receipt> news) {
    receipts.addAll(news);
    for (OwedRow row : rows) {
      delivered.set(row.position());
    }
  }

  @Override
  public void failed(Failure failure) {

    long size = failure.reason().map(String::length).orElse(0) + 200L;
    for (Failure.Row row : failure.rows()) {
      size += row.key().length() + 50;
    }
    boolean full;
    synchronized (this) {
      failures.add(failure.with(keepReasons, failure.landed() || resumed));
      characters += size;
      full = characters > MOST_CHARACTERS;
    }
    if (full) {
      flush();
    }
  }

  synchronized void note(Remembered change) {
    remembered = remembered.then(change);
  }

  void flush() {
    synchronized (flushing) {
      OutcomeGroup group = drain();
      if (!group.delivered().isEmpty()
          || !group.failures().isEmpty()
          || group.remembered().isPresent()) {
        boolean before = intact;
        intact = false;
        journal.accept(group);
        intact = before;
      }
    }
  }

  /** False once a write has failed, and its outcomes were lost. */
  boolean intact() {
    synchronized (flushing) {
      return intact;
    }
  }

  private synchronized OutcomeGroup drain() {
    List<OutcomeGroup.Span> spans = new ArrayList<>();
    for (int from = delivered.nextSetBit(0); from >= 0; ) {
      int to = delivered.nextClearBit(from);
      spans.add(new OutcomeGroup.Span(from, to));
      from = delivered.nextSetBit(to);
    }
    OutcomeGroup group =
        new OutcomeGroup(
            spans,
            failures,
            Optional.of(receipts).filter(it -> !it.isEmpty()),
            Optional.of(remembered).filter(it -> !it.facts().isEmpty()));
    remembered = Remembered.NOTHING;
    receipts = new ArrayList<>();
    delivered.clear();
    failures = new ArrayList<>();
    characters = 0;
    return group;
  }
}
