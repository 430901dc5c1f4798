package io.backhaul.host;

import io.backhaul.access.Accounts;
import io.backhaul.access.Audit;
import io.backhaul.definition.Definitions;
import io.backhaul.delivery.DestinationClients;
import io.backhaul.explain.Explanations;
import io.backhaul.export.Exports;
import io.backhaul.monitor.Alerts;
import io.backhaul.monitor.Metrics;
import io.backhaul.plugin.Plugins;
import io.backhaul.run.Engine;
import io.backhaul.run.Housekeeping;
import io.backhaul.run.Runner;
import io.backhaul.run.Runs;
import io.backhaul.run.States;
import io.backhaul.run.Trials;
import io.backhaul.schedule.Schedules;
import io.backhaul.store.Home;
import io.backhaul.store.SecretKey;
import io.backhaul.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The services of one home, wired together. Each opens when it is first used. Thread-safe. */
public final class Host implements AutoCloseable {
  private final Home home;
  private final Lazy<Store> store;
  private final Lazy<Plugins> plugins;
  private final Lazy<Definitions> definitions;
  private final Lazy<Engine> engine;
  private final Lazy<Runner> runner;
  private final Lazy<Clock> clock;
  private final Lazy<Metrics> metrics;
  private final Lazy<Alerts> alerts;

  private Host(
      Home home, List<Path> pluginFolders, Map<String, String> environment, Clock machine) {
    this.home = home;
    SecretKey key = new SecretKey(home, environment);
    store = new Lazy<>(() -> Store.open(home, environment));
    clock = new Lazy<>(() -> Clock.tick(store().corrected(machine), Duration.ofMillis(1)));
    plugins = new Lazy<>(() -> new Plugins(pluginFolders, home, store(), audit(), environment));
    definitions = new Lazy<>(() -> new Definitions(store(), key, plugins(), clock()));
    engine =
        new Lazy<>(
            () ->
                new Engine(
                    home,
                    store(),
                    definitions(),
                    new DestinationClients(store(), clock()),
                    clock()));
    runner = new Lazy<>(() -> new Runner(engine.get(), runs()));
    metrics = new Lazy<>(() -> new Metrics(engine.get()));
    alerts = new Lazy<>(() -> new Alerts(store(), definitions(), runs(), clock(), environment));
  }

  /** Plugins come from the given folders only, so name the home's own among them. */
  public static Host open(
      Home home, List<Path> pluginFolders, Map<String, String> environment, Clock clock) {
    return new Host(home, List.copyOf(pluginFolders), environment, clock);
  }

  public Home home() {
    return home;
  }

  public Store store() {
    return store.get();
  }

  public Plugins plugins() {
    return plugins.get();
  }

  public Definitions definitions() {
    return definitions.get();
  }

  public Clock clock() {
    return clock.get();
  }

  public Runs runs() {
    return new Runs(store(), clock());
  }

  public Runner runner() {
    return runner.get();
  }

  public Trials trials() {
    return new Trials(engine.get());
  }

  public States states() {
    return new States(engine.get(), runner());
  }

  public Exports exports() {
    return new Exports(definitions(), runs(), clock());
  }

  public Explanations explanations() {
    return new Explanations(definitions(), store(), runs(), clock());
  }

  public Schedules schedules() {
    return new Schedules(store(), definitions(), runs(), clock());
  }

  public Housekeeping housekeeping() {
    return new Housekeeping(engine.get());
  }

  public Metrics metrics() {
    return metrics.get();
  }

  public Alerts alerts() {
    return alerts.get();
  }

  public Accounts accounts() {
    return new Accounts(store(), clock());
  }

  public Audit audit() {
    return new Audit(store(), clock());
  }

  /** Pauses the runs in progress. */
  @Override
  public void close() {
    runner.ifOpened(Runner::close);
    metrics.ifOpened(it -> it.close());
    engine.ifOpened(parts -> parts.clients().close());
    plugins.ifOpened(Plugins::close);
    store.ifOpened(Store::close);
  }
}
