package io.backhaul.plugin;

import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RunContext;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ways back into the host that one call lends to a plugin. Each use is a sign of life. */
final class Callbacks {
  private static final ClassLoader HOST = Callbacks.class.getClassLoader();

  private final Watch watch;
  private final Set<Throwable> thrown = ConcurrentHashMap.newKeySet(0);

  Callbacks(Watch watch) {
    this.watch = watch;
  }

  Object[] lend(Method method, Object[] arguments) {
    Object[] lent = arguments.clone();
    Class<?>[] types = method.getParameterTypes();
    for (int i = 0; i < lent.length; i++) {
      if (lent[i] instanceof Consumer<?> rows) {
        lent[i] = consumer(rows);
      } else if (types[i] == Http.class || types[i] == RunContext.class) {
        lent[i] = proxy(lent[i], types[i]);
      }
    }
    return lent;
  }

  /** Whether the failure is the host's own, which the plugin only let pass. */
  boolean threw(Throwable failure) {
    return thrown.contains(failure);
  }

  /** Without reflection, as it is called for each row. */
  private <T> Consumer<T> consumer(Consumer<T> host) {
    return row -> {
      ClassLoader previous = enter();
      try {
        host.accept(row);
      } catch (RuntimeException e) {
        thrown.add(e);
        throw e;
      } finally {
        leave(previous);
      }
    };
  }

  private Object proxy(Object host, Class<?> type) {
    return Proxy.newProxyInstance(
        HOST, new Class<?>[] {type}, (proxy, method, arguments) -> call(host, method, arguments));
  }

  private @Nullable Object call(Object host, Method method, Object[] arguments) throws Throwable {
    ClassLoader previous = enter();
    try {
      return method.invoke(host, arguments);
    } catch (InvocationTargetException e) {
      thrown.add(e.getTargetException());
      throw e.getTargetException();
    } finally {
      leave(previous);
    }
  }

  /** A thread that the host starts from here would otherwise keep the plugin's loader alive. */
  private ClassLoader enter() {
    watch.enterHost();
    return Boundary.enter(HOST);
  }

  private void leave(ClassLoader previous) {
    Boundary.enter(previous);
    watch.leaveHost();
  }
}
