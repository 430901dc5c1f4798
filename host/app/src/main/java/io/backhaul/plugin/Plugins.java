package io.backhaul.plugin;

import io.backhaul.access.AccessException;
import io.backhaul.access.Audit;
import io.backhaul.access.Caller;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.source.SourceType;
import io.backhaul.store.Home;
import io.backhaul.store.Store;
import io.backhaul.threads.Ticker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plugins in some folders, kept up to date, and the types that they give. A type, and all that
 * comes from it, stays on its version for as long as it is referred to. Thread-safe.
 */
public final class Plugins implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);
  private static final Duration POLL = Duration.ofMillis(500);

  private final List<Path> folders;
  private final Path drops;
  private final PluginTable table;
  private final Loading loading;
  private final Roster roster;
  private final Set<JarSighting> bundled;
  private final Map<TypeName, String> lastProviders;
  private final Ticker watcher;
  private String lastWarning = "";

  /**
   * Returns without waiting for any plugin. The JARs now in the first folder are the bundled ones,
   * unless that is the home's: they are read in place, and only when needed.
   */
  public Plugins(
      List<Path> folders, Home home, Store store, Audit audit, Map<String, String> environment) {
    // The provider is looked up once, in the context class loader, which must not be a plugin's.
    Objects.requireNonNull(Json.PROVIDER);
    this.folders = folders;
    drops = home.plugins();
    table = new PluginTable(store, audit);
    PrivateCopies copies = new PrivateCopies(home.scratch());
    copies.sweep();
    loading = new Loading(copies, Limits.of(environment));
    roster = new Roster(loading);
    bundled =
        JarSighting.in(folders).stream()
            .filter(jar -> jar.folder() == 0 && !jar.file().startsWith(home.plugins()))
            .collect(Collectors.toSet());
    lastProviders = new ConcurrentHashMap<>(table.providers());
    look();
    watcher = new Ticker("plugin-folder", this::warn).every(POLL, this::refresh);
  }

  public Optional<SourceType> sourceType(String name) {
    return roster.find(TypeName.source(name)).map(SourceType.class::cast);
  }

  public Optional<DestinationType> destinationType(String name) {
    return roster.find(TypeName.destination(name)).map(DestinationType.class::cast);
  }

  /** In order of name. */
  public List<SourceType> sourceTypes() {
    return roster.types("source").stream().map(SourceType.class::cast).toList();
  }

  /** In order of name. */
  public List<DestinationType> destinationTypes() {
    return roster.types("destination").stream().map(DestinationType.class::cast).toList();
  }

  /** One entry for each JAR, in order of id. */
  public List<PluginInfo> list() {
    return roster.list();
  }

  /** Likewise, once none is still starting. */
  public List<PluginInfo> settled() {
    roster.awaitStarts();
    return list();
  }

  public boolean give(TypeName type) {
    return roster.find(type).isPresent();
  }

  /** Says that there is no such type, and what became of the plugin that last gave it. */
  public String lack(TypeName type) {
    return "No loaded plugin provides the %s type '%s'.".formatted(type.kind(), type.name())
        + Optional.ofNullable(lastProviders.get(type))
            .map(id -> " It needs the plugin '%s', which %s".formatted(id, fate(id)))
            .orElse("");
  }

  /** For every version of it, on every host of the store. Work in hand finishes. */
  public void setEnabled(Caller caller, String id, boolean enabled) {
    List<String> states = states(id);
    remember();
    if (states.isEmpty() && !table.disabled().contains(id)) {
      String hint =
          Stream.of(TypeName.source(id), TypeName.destination(id))
              .flatMap(type -> Stream.ofNullable(lastProviders.get(type)))
              .findFirst()
              .map("That is a type, of the plugin '%s'."::formatted)
              .orElse("'backhaul plugins' lists their ids.");
      throw new AccessException(
          AccessException.Why.UNKNOWN, "There is no plugin '%s'. %s".formatted(id, hint));
    }
    table.setEnabled(caller, id, enabled);
    look();
  }

  @Override
  public void close() {
    watcher.close();
    try {
      remember();
    } catch (RuntimeException storeIsDown) {
      warn(storeIsDown);
    }
    roster.close();
    loading.close();
  }

  private void refresh() {
    // First, or a plugin that came and went between two looks would be forgotten.
    remember();
    look();
    loading.sweep();
  }

  synchronized void look() {
    roster.update(JarSighting.in(folders), bundled::contains, table.disabled());
  }

  /** Never under a lock, since whoever is writing to the store may be waiting for a type. */
  private void remember() {
    Map<TypeName, String> news = roster.providerIds();
    news.entrySet().removeAll(lastProviders.entrySet());
    if (!news.isEmpty()) {
      table.remember(news);
      lastProviders.putAll(news);
    }
  }

  private List<String> states(String id) {
    return list().stream().filter(it -> it.id().equals(id)).map(PluginInfo::state).toList();
  }

  private String fate(String id) {
    List<String> states = states(id);
    if (states.isEmpty()) {
      return "is not installed. Put its JAR in %s.".formatted(drops);
    } else if (states.contains("disabled")) {
      return "is disabled. An admin can enable it.";
    }
    return states.contains("started")
        ? "no longer gives that type. Install a version that does."
        : "did not load. 'backhaul plugins' says why.";
  }

  private void warn(Throwable failure) {
    String warning = failure.toString();
    if (!warning.equals(lastWarning)) {
      LOG.warn("Cannot keep the plugins up to date: {}", warning);
    }
    lastWarning = warning;
  }
}
