package io.backhaul.plugin;

import java.util.List;

/**
 * The parent of every plugin's class loader: the JDK, and the few packages of the host that cross
 * the boundary. A plugin's loader asks it first, so bundled copies of those are never used.
 */
final class SharedClasses extends ClassLoader {
  private static final List<String> PACKAGES =
      List.of(
          "io.backhaul.spi.", "org.pf4j.", "jakarta.json.", "org.eclipse.parsson.", "org.slf4j.");

  SharedClasses() {
    super("shared", getPlatformClassLoader());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    for (String shared : PACKAGES) {
      if (name.startsWith(shared)) {
        return SharedClasses.class.getClassLoader().loadClass(name);
      }
    }
    throw new ClassNotFoundException(name);
  }
}
