package io.backhaul.host;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A service that opens on first use, so that a command pays only for what it needs. */
final class Lazy<T> {
  private final Supplier<T> opener;
  private @Nullable T service;

  Lazy(Supplier<T> opener) {
    this.opener = opener;
  }

  synchronized T get() {
    if (service == null) {
      service = opener.get();
    }
    return service;
  }

  synchronized void ifOpened(Consumer<T> action) {
    if (service != null) {
      action.accept(service);
    }
  }
}
