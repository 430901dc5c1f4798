package io.backhaul.run;

import io.backhaul.spi.destination.RunContext;
import io.backhaul.sync.Remembered;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What a destination's plugin may know of a run. What it remembers is journaled with outcomes. */
final class PluginContext implements RunContext {
  private final String runId;
  private final Instant startedAt;
  private final OutcomeBuffer journal;
  private final Map<String, String> memory = new ConcurrentHashMap<>();

  PluginContext(String runId, Instant startedAt, OutcomeBuffer journal) {
    this.runId = runId;
    this.startedAt = startedAt;
    this.journal = journal;
  }

  /** For a trial, of which nothing is kept. */
  PluginContext(String runId, Instant startedAt) {
    this(runId, startedAt, new OutcomeBuffer(group -> {}, false));
  }

  /**
   * Starts from what the warehouse knows, and what this run journaled before it was interrupted.
   */
  void restore(Map<String, String> folded, Remembered journaled) {
    memory.putAll(journaled.appliedTo(folded));
  }

  @Override
  public String runId() {
    return runId;
  }

  @Override
  public Instant startedAt() {
    return startedAt;
  }

  @Override
  public Optional<String> recall(String name) {
    return Optional.ofNullable(memory.get(name));
  }

  @Override
  public synchronized void remember(String name, String value) {
    if (!value.equals(memory.put(name, value))) {
      journal.note(new Remembered(Map.of(name, Optional.of(value))));
    }
  }

  @Override
  public synchronized void forget(String name) {
    if (memory.remove(name) != null) {
      journal.note(new Remembered(Map.of(name, Optional.empty())));
    }
  }

  @Override
  public void commit() {
    journal.flush();
  }
}
