package io.backhaul.api;

import io.backhaul.run.Runs;
import io.backhaul.threads.Ticker;
import io.javalin.http.TooManyRequestsResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets any number of requests wait for runs to end, with one thread and one query between them. */
final class Waiters implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Waiters.class);
  private static final Duration POLL = Duration.ofMillis(25);
  private static final int MOST = 5_000;

  private final Runs runs;

  /** The id of the run that each is waiting for. */
  private final Map<CompletableFuture<Boolean>, String> waiting = new ConcurrentHashMap<>();

  private final Ticker ticker =
      new Ticker("waiters", failure -> LOG.warn("Cannot read runs: {}", failure.getMessage()));

  Waiters(Runs runs) {
    this.runs = runs;
    ticker.every(POLL, this::wake);
  }

  /** Completes when the run has ended, the time is up or the server stops. */
  @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
  CompletableFuture<?> await(String runId, long seconds) {
    if (waiting.size() >= MOST) {
      throw new TooManyRequestsResponse("Too many requests are waiting. Ask without 'wait'.");
    }
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    waiting.put(over, runId);
    return over.completeOnTimeout(true, seconds, TimeUnit.SECONDS)
        .whenComplete((result, failure) -> waiting.remove(over));
  }

  @Override
  public void close() {
    ticker.close();
    waiting.keySet().forEach(over -> over.complete(true));
  }

  private void wake() {
    // Copied first: a run that is queued after the query would otherwise look ended.
    Map<CompletableFuture<Boolean>, String> before = new HashMap<>(waiting);
    if (!before.isEmpty()) {
      Set<String> unfinished = runs.unfinished();
      before.forEach(
          (over, runId) -> {
            if (!unfinished.contains(runId)) {
              over.complete(true);
            }
          });
    }
  }
}
