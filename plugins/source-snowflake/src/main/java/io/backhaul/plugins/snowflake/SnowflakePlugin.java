package io.backhaul.plugins.snowflake;

import java.security.Provider;
import java.security.Security;
import org.pf4j.Plugin;

/** Takes back the driver's security provider, which would break once its classes are gone. */
public final class SnowflakePlugin extends Plugin {
  @Override
  public void stop() {
    for (Provider provider : Security.getProviders()) {
      if (provider.getClass().getClassLoader() == getClass().getClassLoader()) {
        Security.removeProvider(provider.getName());
      }
    }
  }
}
