package io.backhaul.run;

import io.backhaul.spi.destination.RunContext;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What a destination's plugin may know of a run. */
record PluginContext(String runId, Instant startedAt, Map<String, String> memory)
    implements RunContext {

  PluginContext(String runId, Instant startedAt) {
    this(runId, startedAt, new ConcurrentHashMap<>());
  }

  @Override
  public Optional<String> recall(String name) {
    return Optional.ofNullable(memory.get(name));
  }

  @Override
  public void remember(String name, String value) {
    memory.put(name, value);
  }
}
