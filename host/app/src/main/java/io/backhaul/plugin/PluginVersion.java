package io.backhaul.plugin;

import io.backhaul.spi.destination.Destination;
import java.lang.reflect.Proxy;

/**
 * One start of one JAR. Every object that the plugin hands to the host refers to it, so the plugin
 * is in use for exactly as long as this is reachable.
 */
public final class PluginVersion {
  final StartedPlugin plugin;
  final Limits limits;
  private final String name;
  private volatile boolean retired;

  PluginVersion(PluginJar jar, StartedPlugin plugin, Limits limits) {
    this.plugin = plugin;
    this.limits = limits;
    name = jar.id() + " " + jar.version();
  }

  public static PluginVersion of(Destination destination) {
    return ((Boundary) Proxy.getInvocationHandler(destination)).version;
  }

  /** Whether it was replaced, removed or disabled. A cache must then let go of its objects. */
  public boolean retired() {
    return retired;
  }

  void retire() {
    retired = true;
  }

  @Override
  public String toString() {
    return name;
  }
}
