package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import io.backhaul.threads.Threads;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Loads plugins, and unloads each retired one when nothing uses it any more. The garbage collector
 * is the judge of that, so no user of a plugin has anything to release, or can forget to.
 */
final class Loading {
  /** A started plugin, and its types. */
  record Loaded(PluginVersion version, Map<TypeName, Object> types) {}

  private record Retired(WeakReference<PluginVersion> users, StartedPlugin plugin) {}

  private static final int MOST_SWEEPS_BETWEEN_COLLECTIONS = 128;
  private static final Duration FAREWELL = Duration.ofSeconds(2);

  final Limits limits;
  private final PrivateCopies copies;
  private final List<Retired> retired = new ArrayList<>();
  private int sweeps;
  private boolean closed;

  Loading(PrivateCopies copies, Limits limits) {
    this.copies = copies;
    this.limits = limits;
  }

  /** Runs none of the plugin's code yet. */
  StartedPlugin prepare(PluginJar jar, boolean bundled) {
    if (bundled) {
      return new StartedPlugin(jar.id(), jar.file(), () -> {});
    }
    PrivateCopies.Copy copy = copies.of(jar.file());
    try {
      new PluginJar(copy.file(), jar.id(), jar.version(), jar.requires()).checkIntact();
      return new StartedPlugin(jar.id(), copy.file(), copy::delete);
    } catch (SyncException damaged) {
      copy.delete();
      throw damaged;
    }
  }

  /** Throws a {@link SyncException} with the reason, and leaves nothing open, if it cannot. */
  Loaded start(PluginJar jar, StartedPlugin plugin) {
    PluginVersion version = new PluginVersion(jar, plugin, limits);
    try {
      return new Loaded(version, plugin.start(version));
    } catch (SyncException failure) {
      unload(plugin);
      throw failure;
    }
  }

  synchronized void retire(PluginVersion version) {
    version.retire();
    if (closed) {
      unload(version.plugin);
    } else {
      retired.add(new Retired(new WeakReference<>(version), version.plugin));
      sweeps = 0;
    }
  }

  /** A quiet host might not collect for days, so this asks for it, ever more rarely. */
  void sweep() {
    if (collectionDue()) {
      System.gc();
    }
    unloadUnused();
  }

  /** Unloads even what is in use, and waits a little for plugins to stop. */
  void close() {
    List<Thread> stopping;
    synchronized (this) {
      closed = true;
      stopping = retired.stream().map(it -> unload(it.plugin())).toList();
      retired.clear();
    }
    try {
      for (Thread thread : stopping) {
        thread.join(FAREWELL.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean collectionDue() {
    sweeps++;
    return !retired.isEmpty()
        && sweeps > 1
        && (Integer.bitCount(sweeps) == 1 || sweeps % MOST_SWEEPS_BETWEEN_COLLECTIONS == 0);
  }

  private synchronized void unloadUnused() {
    List<Retired> unused = retired.stream().filter(it -> it.users().refersTo(null)).toList();
    retired.removeAll(unused);
    unused.forEach(it -> unload(it.plugin()));
  }

  private static Thread unload(StartedPlugin plugin) {
    Thread thread = Threads.daemon("plugin-stop", plugin::close);
    thread.start();
    return thread;
  }
}
