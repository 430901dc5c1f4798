package io.backhaul.store;

import io.backhaul.spi.SyncException;

/** The store's URL or key is wrong, so trying again cannot help. */
public final class StoreSettingException extends SyncException {
  StoreSettingException(String message) {
    super(message);
  }
}
