package io.backhaul.plugin;

import static java.util.Objects.requireNonNull;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.source.SourceType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.pf4j.DefaultPluginManager;
import org.pf4j.ManifestPluginDescriptorFinder;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginDescriptorFinder;
import org.pf4j.PluginLoader;
import org.pf4j.PluginWrapper;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one running plugin occupies. Each has a PF4J manager to itself, since a manager that holds
 * one unresolved plugin refuses to load any other. Each has its own threads too, so that its thread
 * locals go when it does.
 */
final class StartedPlugin implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StartedPlugin.class);

  private final String id;
  private final Path file;
  private final Runnable release;
  private final Manager manager;
  private final ExecutorService threads;
  private volatile @Nullable IsolatedLoader loader;

  /** Its caller must close it, even if it fails to start. Closing then releases the file. */
  StartedPlugin(String id, Path file, Runnable release) {
    this.id = id;
    this.file = file;
    this.release = release;
    manager = new Manager();
    threads = Executors.newCachedThreadPool(this::thread);
  }

  /** Returns its types, each behind a {@link Boundary}. Runs the plugin's code on this thread. */
  Map<TypeName, Object> start(PluginVersion version) {
    Map<TypeName, Object> types = new TreeMap<>();
    ClassLoader previous = Thread.currentThread().getContextClassLoader();
    try {
      PluginWrapper plugin = manager.getPlugin(manager.loadPlugin(file));
      Boundary.enter(loader());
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
        add(loader().loadClass(name).getConstructor().newInstance(), version, types);
      }
    } catch (Exception | Error failure) {
      throw failure instanceof SyncException explained ? explained : failedToStart(failure);
    } finally {
      Boundary.enter(previous);
    }
    if (types.isEmpty()) {
      throw new SyncException(
          "Its META-INF/extensions.idx lists no SourceType or DestinationType. Mark one with"
              + " @Extension, and compile with PF4J's annotation processor.");
    }
    return types;
  }

  ClassLoader loader() {
    return requireNonNull(loader);
  }

  Executor threads() {
    return threads;
  }

  /** Runs the plugin's own stop method on this thread, so it may never return. */
  @Override
  public void close() {
    threads.shutdownNow();
    ClassLoader previous = Thread.currentThread().getContextClassLoader();
    try (IsolatedLoader classes = loader) {
      if (classes != null) {
        Boundary.enter(classes);
        manager.getPlugins().forEach(plugin -> manager.unloadPlugin(plugin.getPluginId()));
      }
    } catch (Exception | Error failure) {
      LOG.warn("Plugin {} did not stop cleanly: {}", id, failure.toString());
    } finally {
      Boundary.enter(previous);
      release.run();
    }
  }

  /** Asks for the declarations now, so that no plugin can break the listing of all types. */
  private static void add(Object extension, PluginVersion version, Map<TypeName, Object> types) {
    if (extension instanceof SourceType source) {
      String name = declared(source.name(), "name");
      Map<String, Object> constants =
          Map.of("name", name, "settings", List.copyOf(declared(source.settings(), "settings")));
      types.put(
          TypeName.source(name), Boundary.around(source, SourceType.class, version, constants));
    }
    if (extension instanceof DestinationType destination) {
      String name = declared(destination.name(), "name");
      Map<String, Object> constants =
          Map.of(
              "name", name,
              "settings", List.copyOf(declared(destination.settings(), "settings")),
              "targetSettings",
                  List.copyOf(declared(destination.targetSettings(), "targetSettings")));
      types.put(
          TypeName.destination(name),
          Boundary.around(destination, DestinationType.class, version, constants));
    }
  }

  private static <T> T declared(@Nullable T answer, String method) {
    if (answer == null) {
      throw new SyncException("One of its types returns null from " + method + ".");
    }
    return answer;
  }

  private static SyncException failedToStart(Throwable failure) {
    Throwable cause = failure;
    while (cause.getMessage() == null && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new SyncException("It failed to start: " + cause, failure);
  }

  private Thread thread(Runnable work) {
    Thread thread = new Thread(work, "plugin-" + id);
    thread.setDaemon(true);
    thread.setContextClassLoader(StartedPlugin.class.getClassLoader());
    return thread;
  }

  private final class Manager extends DefaultPluginManager {
    Manager() {
      super(file);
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
          IsolatedLoader created = new IsolatedLoader(Manager.this, descriptor, jar);
          loader = created;
          return created;
        }
      };
    }
  }
}
