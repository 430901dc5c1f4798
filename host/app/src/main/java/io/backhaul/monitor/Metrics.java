package io.backhaul.monitor;

import io.backhaul.access.Caller;
import io.backhaul.definition.Kind;
import io.backhaul.json.Records;
import io.backhaul.run.Engine;
import io.backhaul.run.Status;
import io.backhaul.run.Totals;
import io.backhaul.run.Totals.Total;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/**
 * Prometheus metrics. Those of connections and destinations are registered anew for each scrape, so
 * that it holds only what is defined now and what its caller may see.
 */
public final class Metrics implements AutoCloseable {
  public static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final Map<String, ToLongFunction<Total>> OUTCOMES =
      Map.of(
          "succeeded",
          Total::succeeded,
          "rejected",
          Total::rejected,
          "invalid",
          Total::invalid,
          "skipped",
          Total::skipped,
          "unsent",
          Total::unsent);

  private final Engine engine;
  private final PrometheusMeterRegistry process =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collections = new JvmGcMetrics();

  public Metrics(Engine engine) {
    this.engine = engine;
    List.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            collections)
        .forEach(binder -> binder.bindTo(process));
  }

  public String scrape(Caller caller) {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Totals totals = new Totals(engine.store().sql());
    Map<String, Map<Status, Total>> ended = totals.ended();
    Map<String, Integer> queued = totals.unfinished(false);
    Map<String, Integer> active = totals.unfinished(true);
    for (String id : engine.definitions().ids(Kind.CONNECTION)) {
      if (caller.seesConnection(id)) {
        Tags tags = Tags.of("connection", id);
        addEnded(registry, tags, ended.getOrDefault(id, Map.of()));
        gauge(
            registry,
            "backhaul.runs.queued",
            "Runs that wait to start",
            tags,
            queued.getOrDefault(id, 0));
        gauge(
            registry,
            "backhaul.runs.active",
            "Runs that have started and not ended",
            tags,
            active.getOrDefault(id, 0));
      }
    }
    // A destination's requests are those of all its connections.
    if (caller.grant().connections().isEmpty()) {
      for (String id : engine.definitions().ids(Kind.DESTINATION)) {
        engine
            .clients()
            .requests(id)
            .forEach(
                (answer, count) ->
                    counter(
                        registry,
                        "backhaul.destination.requests",
                        "Requests that this process has sent",
                        Tags.of("destination", id, "answer", answer),
                        count));
      }
    }
    return registry.scrape() + process.scrape();
  }

  @Override
  public void close() {
    collections.close();
    process.close();
  }

  /** Every series starts at zero, or Prometheus would miss its first increase. */
  private void addEnded(MeterRegistry registry, Tags tags, Map<Status, Total> byStatus) {
    for (Status status : Status.values()) {
      if (status.ended()) {
        counter(
            registry,
            "backhaul.runs",
            "Runs that have ended",
            tags.and("status", Records.word(status)),
            byStatus.getOrDefault(status, Total.NONE).runs());
      }
    }
    Collection<Total> all = byStatus.values();
    OUTCOMES.forEach(
        (outcome, rows) ->
            counter(
                registry,
                "backhaul.rows",
                "Rows of runs that have ended",
                tags.and("outcome", outcome),
                sum(all, rows)));
    // The timer keeps only a weak reference to its object, so that is one that outlives it.
    FunctionTimer.builder(
            "backhaul.run.duration",
            this,
            any -> sum(all, Total::runs),
            any -> sum(all, Total::millis),
            TimeUnit.MILLISECONDS)
        .description("From the start of runs to their end")
        .tags(tags)
        .register(registry);
    long lastMillis =
        all.stream()
            .max(Comparator.comparing(it -> it.lastEnded().orElseThrow()))
            .map(Total::lastMillis)
            .orElse(0L);
    gauge(
        registry,
        "backhaul.last.run.duration.seconds",
        "Of the last run that ended",
        tags,
        lastMillis / 1000.0);
    long passed =
        all.stream()
            .flatMap(it -> it.lastPassed().stream())
            .mapToLong(Instant::getEpochSecond)
            .max()
            .orElse(0);
    gauge(
        registry,
        "backhaul.last.success.timestamp.seconds",
        "When a run last passed, or 0",
        tags,
        (double) passed);
  }

  private static long sum(Collection<Total> totals, ToLongFunction<Total> part) {
    return totals.stream().mapToLong(part).sum();
  }

  private static void counter(
      MeterRegistry registry, String name, String help, Tags tags, long count) {
    Counter.builder(name).description(help).tags(tags).register(registry).increment((double) count);
  }

  private static void gauge(
      MeterRegistry registry, String name, String help, Tags tags, double value) {
    Gauge.builder(name, () -> value).description(help).tags(tags).register(registry);
  }
}
