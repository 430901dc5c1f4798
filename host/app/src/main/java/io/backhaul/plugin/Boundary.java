package io.backhaul.plugin;

import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Target;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.SourceType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes each call into a plugin with the plugin's context class loader, where its libraries look
 * for their services and resources.
 */
final class Boundary implements InvocationHandler {
  private static final Set<Class<?>> RETURNED =
      Set.of(
          SourceType.class,
          Source.class,
          Lease.class,
          Session.class,
          Dialect.class,
          DestinationType.class,
          Destination.class,
          Target.class);

  private final Object inside;
  private final ClassLoader loader;

  private Boundary(Object inside, ClassLoader loader) {
    this.inside = inside;
    this.loader = loader;
  }

  static <T> T around(Object inside, Class<T> type, ClassLoader loader) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new Boundary(inside, loader)));
  }

  /** Sets this thread's context class loader, and returns the one to put back. */
  static ClassLoader enter(ClassLoader loader) {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    return previous;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    // The plugin's object would not recognise its own proxy.
    if (method.getDeclaringClass() == Object.class && method.getName().equals("equals")) {
      return proxy == arguments[0];
    }
    ClassLoader previous = enter(loader);
    try {
      Object result = method.invoke(inside, arguments);
      if (result instanceof Optional<?> optional) {
        return optional.map(this::wrapContent);
      }
      Class<?> type = method.getReturnType();
      return result != null && RETURNED.contains(type) ? around(result, type, loader) : result;
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    } finally {
      enter(previous);
    }
  }

  private Object wrapContent(Object content) {
    for (Class<?> type : RETURNED) {
      if (type.isInstance(content)) {
        return around(content, type, loader);
      }
    }
    return content;
  }
}
