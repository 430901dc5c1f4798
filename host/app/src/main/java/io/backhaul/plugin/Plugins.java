package io.backhaul.plugin;

import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.source.SourceType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plugins in some folders, and the types that they give. Thread-safe once loaded. */
public final class Plugins implements AutoCloseable {
  private final Map<String, SourceType> sources = new TreeMap<>();
  private final Map<String, DestinationType> destinations = new TreeMap<>();
  private final List<StartedPlugin> started = new ArrayList<>();
  private final List<PluginInfo> listed = new ArrayList<>();

  private Plugins() {}

  /**
   * Of the JARs that share an id, the one that runs is in the last folder and then of the highest
   * version. If it fails, the next takes its place. A folder need not exist.
   */
  public static Plugins load(List<Path> folders) {
    // The provider is looked up once, in the context class loader, which must not be a plugin's.
    Objects.requireNonNull(Json.PROVIDER);
    Plugins plugins = new Plugins();
    Map<String, List<PluginJar>> byId = new LinkedHashMap<>();
    for (Path folder : folders) {
      for (PluginJar jar : plugins.readOldestFirst(folder)) {
        byId.computeIfAbsent(jar.id(), id -> new ArrayList<>()).add(0, jar);
      }
    }
    byId.values().forEach(plugins::startOneOf);
    plugins.listed.sort(Comparator.comparing(PluginInfo::id));
    return plugins;
  }

  public Optional<SourceType> sourceType(String name) {
    return Optional.ofNullable(sources.get(name));
  }

  public Optional<DestinationType> destinationType(String name) {
    return Optional.ofNullable(destinations.get(name));
  }

  public List<String> sourceTypes() {
    return List.copyOf(sources.keySet());
  }

  public List<String> destinationTypes() {
    return List.copyOf(destinations.keySet());
  }

  /** One entry for each JAR, in order of id. */
  public List<PluginInfo> list() {
    return List.copyOf(listed);
  }

  @Override
  public void close() {
    started.forEach(StartedPlugin::close);
  }

  private List<PluginJar> readOldestFirst(Path folder) {
    List<PluginJar> jars = new ArrayList<>();
    for (Path file : jarFiles(folder)) {
      try {
        jars.add(PluginJar.read(file));
      } catch (SyncException failure) {
        String name = String.valueOf(file.getFileName());
        listed.add(
            new PluginInfo(name, "", "failed", List.of(), error(file, failure.getMessage())));
      }
    }
    jars.sort(Comparator.comparing(PluginJar::version));
    return jars;
  }

  private void startOneOf(List<PluginJar> candidates) {
    Path running = null;
    for (PluginJar jar : candidates) {
      if (running == null) {
        try {
          listed.add(jar.info("started", start(jar).types(), Optional.empty()));
          running = jar.file();
        } catch (SyncException failure) {
          fail(jar, failure.getMessage());
        }
      } else if (Objects.equals(running.getParent(), jar.file().getParent())) {
        fail(
            jar,
            "It is a duplicate of %s, which has the same Plugin-Id and is in use. Remove one of them."
                .formatted(running.getFileName()));
      } else {
        listed.add(jar.info("overridden", List.of(), Optional.empty()));
      }
    }
  }

  private StartedPlugin start(PluginJar jar) {
    StartedPlugin plugin = StartedPlugin.start(jar);
    Optional<String> taken =
        Stream.concat(
                plugin.sources().keySet().stream().filter(sources::containsKey),
                plugin.destinations().keySet().stream().filter(destinations::containsKey))
            .findFirst();
    if (taken.isPresent()) {
      plugin.close();
      throw new SyncException(
          "Another plugin already gives the type '%s'. Rename the type, or take that plugin's Plugin-Id to override it."
              .formatted(taken.get()));
    }
    started.add(plugin);
    sources.putAll(plugin.sources());
    destinations.putAll(plugin.destinations());
    return plugin;
  }

  private void fail(PluginJar jar, @Nullable String reason) {
    listed.add(jar.info("failed", List.of(), error(jar.file(), reason)));
  }

  private static Optional<String> error(Path file, @Nullable String reason) {
    return Optional.of(file + ": " + reason);
  }

  private static List<Path> jarFiles(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .sorted()
          .toList();
    } catch (IOException unreadable) {
      throw new SyncException(
          "Cannot read the plugin folder %s. Check its permissions.".formatted(folder), unreadable);
    }
  }
}
