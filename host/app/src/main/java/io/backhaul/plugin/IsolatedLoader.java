package io.backhaul.plugin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Path;
import java.util.ResourceBundle;
import java.util.concurrent.Callable;
import java.util.jar.JarFile;
import org.pf4j.ClassLoadingStrategy;
import org.pf4j.PluginClassLoader;
import org.pf4j.PluginDescriptor;
import org.pf4j.PluginManager;

/** A plugin's class loader, which on closing undoes the JVM's references to it. */
final class IsolatedLoader extends PluginClassLoader {
  private boolean closed;

  IsolatedLoader(PluginManager manager, PluginDescriptor descriptor, Path jar) {
    super(manager, descriptor, new SharedClasses(), ClassLoadingStrategy.APD);
    addFile(jar.toFile());
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    // DriverManager looks for drivers once, in the context loader, which must be the host's.
    ClassLoader previous = Boundary.enter(IsolatedLoader.class.getClassLoader());
    try {
      endThreads();
      ResourceBundle.clearCache(this);
      closeCachedJar();
      removeDrivers();
    } finally {
      Boundary.enter(previous);
      super.close();
    }
  }

  /** A thread inherits its context loader, which marks those that the plugin started. */
  private void endThreads() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (equals(thread.getContextClassLoader())) {
        thread.setContextClassLoader(IsolatedLoader.class.getClassLoader());
        thread.interrupt();
      }
    }
  }

  /** Reading a resource through its URL leaves the JAR open in a cache of the JDK's. */
  private void closeCachedJar() throws IOException {
    URL manifest = findResource(JarFile.MANIFEST_NAME);
    if (manifest != null) {
      ((JarURLConnection) manifest.openConnection()).getJarFile().close();
    }
  }

  private void removeDrivers() throws IOException {
    try (InputStream code = DriverRemoval.class.getResourceAsStream("DriverRemoval.class")) {
      byte[] bytes = requireNonNull(code).readAllBytes();
      Class<?> copy = defineClass(DriverRemoval.class.getName(), bytes, 0, bytes.length);
      ((Callable<?>) copy.getConstructor().newInstance()).call();
    } catch (Exception e) {
      throw new IOException("Cannot deregister its JDBC drivers", e);
    }
  }
}
