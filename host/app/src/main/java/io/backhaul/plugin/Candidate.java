package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import io.backhaul.threads.Threads;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One JAR, and how far it has got. Its roster's lock guards it. */
final class Candidate {
  final JarSighting seen;
  final boolean bundled;
  private final Loading loading;

  /** Its file has been removed or overwritten. */
  boolean gone;

  private boolean awake;
  private Optional<PluginJar> jar = Optional.empty();
  private Optional<String> flaw = Optional.empty();
  private Optional<String> startFailure = Optional.empty();
  private Optional<Loading.Loaded> loaded = Optional.empty();
  private @Nullable Thread starter;

  /** When its own code began to run, which is after the copying. */
  private volatile @Nullable Long since;

  Candidate(JarSighting seen, boolean bundled, Loading loading) {
    this.seen = seen;
    this.bundled = bundled;
    this.loading = loading;
  }

  /** Until then its file is not even opened. */
  void wake() {
    if (awake) {
      return;
    }
    awake = true;
    try {
      if (!Files.isRegularFile(seen.file())) {
        throw new SyncException("It is not a file. Remove it from the folder.");
      }
      jar = Optional.of(PluginJar.read(seen.file()));
      jar.get().checkCompatible();
    } catch (SyncException failure) {
      flaw = Optional.ofNullable(failure.getMessage());
    }
  }

  boolean awake() {
    return awake;
  }

  Optional<PluginJar> jar() {
    return jar;
  }

  String id() {
    return jar.map(PluginJar::id).orElse(seen.name());
  }

  boolean started() {
    return loaded.isPresent();
  }

  boolean starting() {
    return starter != null && failure().isEmpty();
  }

  Map<TypeName, Object> types() {
    return loaded.map(Loading.Loaded::types).orElse(Map.of());
  }

  /** One that is overdue has failed for now, and is still taken if it starts after all. */
  Optional<String> failure() {
    Duration limit = bundled ? Limits.USUAL : loading.limits.prompt();
    Long began = since;
    if (starter != null && began != null && System.nanoTime() - began > limit.toNanos()) {
      return Optional.of("It hangs: it has not started after %d s.".formatted(limit.toSeconds()));
    }
    return flaw.or(() -> startFailure);
  }

  /**
   * Starts it in the background, unless that has been tried.
   *
   * @param locked makes a change under the roster's lock
   */
  void start(Consumer<Runnable> locked) {
    if (starter == null && !started() && failure().isEmpty()) {
      PluginJar read = jar.orElseThrow();
      since = null;
      starter = Threads.daemon("plugin-start", () -> locked.accept(attempt(read)));
      starter.start();
    }
  }

  /** Its users carry on. It can be started afresh. */
  void retire() {
    loaded.ifPresent(it -> loading.retire(it.version()));
    loaded = Optional.empty();
    if (starter != null) {
      starter.interrupt();
      starter = null;
    }
  }

  void forgetFailure() {
    startFailure = Optional.empty();
  }

  PluginInfo info(String state, Optional<String> reason) {
    return new PluginInfo(
        id(),
        jar.map(it -> it.version().toString()).orElse(""),
        state,
        state.equals("started")
            ? types().keySet().stream().map(TypeName::name).toList()
            : List.of(),
        reason.map(it -> seen.file() + ": " + it),
        seen.file().toString());
  }

  /** Returns the change that records how it went. */
  private Runnable attempt(PluginJar read) {
    try {
      StartedPlugin plugin = loading.prepare(read, bundled);
      since = System.nanoTime();
      Loading.Loaded result = loading.start(read, plugin);
      return () -> {
        if (stillWanted()) {
          loaded = Optional.of(result);
        } else {
          loading.retire(result.version());
        }
      };
    } catch (RuntimeException failure) {
      return () -> {
        if (stillWanted()) {
          startFailure = Optional.of(String.valueOf(failure.getMessage()));
        }
      };
    }
  }

  private boolean stillWanted() {
    boolean wanted = Thread.currentThread().equals(starter);
    if (wanted) {
      starter = null;
    }
    return wanted;
  }
}
