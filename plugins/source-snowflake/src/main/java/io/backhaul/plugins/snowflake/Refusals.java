package io.backhaul.plugins.snowflake;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Leases that were found taken. The host asks several times a second, and each login is billed. */
final class Refusals {
  private final Map<String, Long> until = new ConcurrentHashMap<>();

  boolean stands(String lease) {
    until.values().removeIf(end -> end - System.nanoTime() < 0);
    return until.containsKey(lease);
  }

  void add(String lease, Duration lasting) {
    until.put(lease, System.nanoTime() + lasting.toNanos());
  }

  void lift(String lease) {
    until.remove(lease);
  }
}
