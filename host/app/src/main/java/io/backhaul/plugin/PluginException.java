package io.backhaul.plugin;

import io.backhaul.spi.SyncException;
import org.jspecify.annotations.Nullable;

/** A plugin threw, hung or reported nonsense, so nobody knows how much of its work was done. */
public final class PluginException extends SyncException {
  PluginException(PluginVersion plugin, String what, @Nullable Throwable cause) {
    super("Plugin %s %s. Report this to its author.".formatted(plugin, what), cause);
  }
}
