package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.source.SourceType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.pf4j.ClassLoadingStrategy;
import org.pf4j.DefaultPluginManager;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginClassLoader;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginDescriptorFinder;
import org.pf4j.PluginLoader;
import org.pf4j.PluginManager;
import org.pf4j.PluginWrapper;

/**
 * One running plugin. Each has a PF4J manager to itself, since a manager that holds one unresolved
 * plugin refuses to load any other.
 */
final class StartedPlugin implements AutoCloseable {
  private final PluginManager manager;
  private final Map<String, SourceType> sources = new TreeMap<>();
  private final Map<String, DestinationType> destinations = new TreeMap<>();

  private StartedPlugin(PluginManager manager) {
    this.manager = manager;
  }

  /** Throws a {@link SyncException} with the reason, and leaves nothing open, if it cannot. */
  static StartedPlugin start(PluginJar jar) {
    jar.checkCompatible();
    StartedPlugin plugin = new StartedPlugin(new Manager(jar.file()));
    try {
      plugin.start(plugin.manager.getPlugin(plugin.manager.loadPlugin(jar.file())));
      return plugin;
    } catch (Exception | Error failure) {
      plugin.close();
      throw failure instanceof SyncException explained ? explained : failedToStart(failure);
    }
  }

  Map<String, SourceType> sources() {
    return sources;
  }

  Map<String, DestinationType> destinations() {
    return destinations;
  }

  List<String> types() {
    return Stream.concat(sources.keySet().stream(), destinations.keySet().stream()).toList();
  }

  @Override
  public void close() {
    for (PluginWrapper plugin : manager.getPlugins()) {
      ClassLoader previous = Boundary.enter(plugin.getPluginClassLoader());
      try {
        manager.unloadPlugin(plugin.getPluginId());
      } finally {
        Boundary.enter(previous);
      }
    }
  }

  private void start(PluginWrapper plugin) throws ReflectiveOperationException {
    ClassLoader loader = plugin.getPluginClassLoader();
    ClassLoader previous = Boundary.enter(loader);
    try {
      if (plugin.getPlugin() == null) {
        throw new SyncException(
            "Its Plugin-Class, %s, is missing, is not an org.pf4j.Plugin, or cannot be constructed."
                .formatted(plugin.getDescriptor().getPluginClass()));
      }
      if (!manager.startPlugin(plugin.getPluginId()).isStarted()) {
        throw failedToStart(plugin.getFailedException());
      }
      // PF4J's own getExtensions leaves out a class that fails to load, and only logs why.
      for (String name : manager.getExtensionClassNames(plugin.getPluginId())) {
        add(loader.loadClass(name).getConstructor().newInstance(), loader);
      }
    } finally {
      Boundary.enter(previous);
    }
    if (types().isEmpty()) {
      throw new SyncException(
          "Its META-INF/extensions.idx lists no SourceType or DestinationType. Mark one with"
              + " @Extension, and compile with PF4J's annotation processor.");
    }
  }

  private void add(Object extension, ClassLoader loader) {
    if (extension instanceof SourceType source) {
      sources.put(source.name(), Boundary.around(source, SourceType.class, loader));
    }
    if (extension instanceof DestinationType destination) {
      destinations.put(
          destination.name(), Boundary.around(destination, DestinationType.class, loader));
    }
  }

  private static SyncException failedToStart(Throwable failure) {
    Throwable cause = failure;
    while (cause.getMessage() == null && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new SyncException("It failed to start: " + cause, failure);
  }

  private static final class Manager extends DefaultPluginManager {
    Manager(Path jar) {
      super(jar);
    }

    @Override
    protected PluginDescriptorFinder createPluginDescriptorFinder() {
      return new ManifestPluginDescriptorFinder();
    }

    @Override
    protected PluginLoader createPluginLoader() {
      return new PluginLoader() {
        @Override
        public boolean isApplicable(Path jar) {
          return true;
        }

        @Override
        public ClassLoader loadPlugin(Path jar, PluginDescriptor descriptor) {
          PluginClassLoader loader =
              new PluginClassLoader(
                  Manager.this, descriptor, new SharedClasses(), ClassLoadingStrategy.APD);
          loader.addFile(jar.toFile());
          return loader;
        }
      };
    }
  }
}
