package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Target;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import java.lang.ref.Reference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between the host and each of a plugin's objects. A call is made under a {@link Watch} and
 * with the plugin's context class loader, where its libraries look for their services. Whatever the
 * SPI does not allow for becomes a {@link PluginException}.
 */
final class Boundary implements InvocationHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);
  private static final Object[] NONE = {};
  private static final Set<Class<?>> JDBC =
      Set.of(Connection.class, Statement.class, PreparedStatement.class);
  private static final Set<Class<?>> RETURNED =
      Set.of(
          Source.class, Lease.class, Session.class, Dialect.class, Destination.class, Target.class);

  /** These are given secrets that nothing redacts yet, while the store waits to save them. */
  private static final Set<String> JUDGING =
      Set.of("configure", "target", "operations", "checkFields");

  private static final Set<String> ENDING = Set.of("cancel", "close");

  final PluginVersion version;
  private final Object inside;
  private final Class<?> type;
  private final Map<String, Object> constants;

  /** Shared by a session and its JDBC objects. */
  private final AtomicBoolean canceled;

  private Boundary(
      Object inside,
      Class<?> type,
      PluginVersion version,
      Map<String, Object> constants,
      AtomicBoolean canceled) {
    this.inside = inside;
    this.type = type;
    this.version = version;
    this.constants = constants;
    this.canceled = canceled;
  }

  /** The methods named among the constants are answered without asking the plugin. */
  static Object around(
      Object inside, Class<?> type, PluginVersion version, Map<String, Object> constants) {
    return new Boundary(inside, type, version, constants, new AtomicBoolean()).proxy();
  }

  /** Sets this thread's context class loader, and returns the one to put back. */
  static ClassLoader enter(ClassLoader loader) {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    return previous;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? NONE : given;
    String name = method.getName();
    if (method.getDeclaringClass() == Object.class) {
      return switch (name) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> type.getSimpleName() + " of " + version;
      };
    }
    if (constants.containsKey(name)) {
      return constants.get(name);
    }
    if (type == Session.class && name.equals("cancel")) {
      canceled.set(true);
    }
    try {
      return wrap(
          trivial(name) ? ask(method, arguments, failure -> false) : watched(method, arguments),
          method.getReturnType());
    } catch (PluginException failure) {
      if (!ENDING.contains(name)) {
        throw failure;
      }
      // The host is already cleaning up, and must get to the end of that.
      LOG.warn("{}", failure.getMessage());
      return null;
    } finally {
      Reference.reachabilityFence(version);
    }
  }

  /** Getters that are called too often for a change of threads. */
  private boolean trivial(String name) {
    return JDBC.contains(type)
        ? name.startsWith("get") || (inside instanceof Statement && name.startsWith("set"))
        : name.equals("held") || name.equals("jdbc");
  }

  private @Nullable Object watched(Method method, Object[] arguments) throws Throwable {
    return Watch.call(
        new Watch.Visit(version, method.getName(), limit(method.getName())),
        canceled::get,
        watch -> {
          Callbacks callbacks = new Callbacks(watch);
          return ask(method, callbacks.lend(method, arguments), callbacks::threw);
        });
  }

  /** A warehouse may be silent for hours over a statement, so only a cancel ends that wait. */
  private Duration limit(String name) {
    if ((type == Session.class || JDBC.contains(type)) && !ENDING.contains(name)) {
      return ChronoUnit.FOREVER.getDuration();
    }
    return JUDGING.contains(name) ? version.limits.prompt() : version.limits.silence();
  }

  private @Nullable Object ask(Method method, Object[] arguments, Predicate<Throwable> hosts)
      throws SQLException, IllegalAccessException {
    ClassLoader previous = enter(version.plugin.loader());
    try {
      Object answer = method.invoke(inside, arguments);
      Optional<String> nonsense =
          JDBC.contains(type) ? Optional.empty() : Nonsense.in(answer, method, arguments);
      if (nonsense.isPresent()) {
        throw new PluginException(
            version, "answered %s with %s".formatted(method.getName(), nonsense.get()), null);
      }
      return answer;
    } catch (InvocationTargetException wrapped) {
      Throwable thrown = wrapped.getTargetException();
      if (thrown instanceof SQLException sql && method.getExceptionTypes().length > 0) {
        throw sql;
      }
      throw thrown instanceof RuntimeException unchecked
              && (thrown instanceof SyncException || hosts.test(thrown))
          ? unchecked
          : blame(thrown, method.getName());
    } finally {
      enter(previous);
    }
  }

  private PluginException blame(Throwable thrown, String method) {
    // Unlike the JDK's and the host's, a plugin's frames have neither a module nor a loader's name.
    String place =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> frame.getModuleName() == null && frame.getClassLoaderName() == null)
            .findFirst()
            .map(frame -> " at %s:%d".formatted(frame.getFileName(), frame.getLineNumber()))
            .orElse("");
    boolean maySaySecret = JUDGING.contains(method) && !(thrown instanceof LinkageError);
    Object what = maySaySecret ? thrown.getClass().getName() : thrown;
    return new PluginException(
        version, "failed in %s%s: %s".formatted(method, place, what), thrown);
  }

  private @Nullable Object wrap(@Nullable Object answer, Class<?> declared) {
    if (answer instanceof Optional<?> optional) {
      return optional.map(it -> it instanceof Lease ? wrap(it, Lease.class) : it);
    }
    if (answer == null || !(RETURNED.contains(declared) || JDBC.contains(declared))) {
      return answer;
    }
    AtomicBoolean signal = JDBC.contains(declared) ? canceled : new AtomicBoolean();
    return new Boundary(answer, declared, version, Map.of(), signal).proxy();
  }

  private Object proxy() {
    return Proxy.newProxyInstance(Boundary.class.getClassLoader(), new Class<?>[] {type}, this);
  }
}
