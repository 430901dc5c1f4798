package io.backhaul.host;

import io.backhaul.definition.Definitions;
import io.backhaul.plugin.Plugins;
import io.backhaul.store.Home;
import io.backhaul.store.SecretKey;
import io.backhaul.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** The services of one home, wired together. Each opens when it is first used. Thread-safe. */
public final class Host implements AutoCloseable {
  private final Home home;
  private final Lazy<Store> store;
  private final Lazy<Plugins> plugins;
  private final Lazy<Definitions> definitions;

  private Host(Home home, List<Path> pluginFolders, Map<String, String> environment, Clock clock) {
    this.home = home;
    SecretKey key = new SecretKey(home, environment);
    store = new Lazy<>(() -> Store.open(home));
    plugins = new Lazy<>(() -> Plugins.load(pluginFolders));
    definitions = new Lazy<>(() -> new Definitions(store(), key, plugins(), clock));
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

  @Override
  public void close() {
    plugins.ifOpened(Plugins::close);
    store.ifOpened(Store::close);
  }
}
