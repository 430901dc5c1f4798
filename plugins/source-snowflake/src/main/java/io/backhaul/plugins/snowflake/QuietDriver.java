package io.backhaul.plugins.snowflake;

import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.snowflake.client.api.driver.SnowflakeDriver;
import net.snowflake.client.internal.core.minicore.Minicore;

/** The only way to the driver, which left to itself probes cloud metadata addresses at login. */
final class QuietDriver {
  /** Held, since a logger that is collected forgets its level. */
  private static final Logger LOG = Logger.getLogger("net.snowflake");

  static {
    // Each login says so too, but the driver misreads that property's name in a Turkish locale.
    System.setProperty("net.snowflake.jdbc.disablePlatformDetection", "true");
    // It logs, with a trace, the failures that it also throws.
    LOG.setLevel(Level.OFF);
    // Only an environment variable is meant to stop its native telemetry library from unpacking.
    setInMinicore("DISABLED_VIA_ENV_VAR", boolean.class, true);
    setInMinicore(
        "INITIALIZATION_FUTURE", CompletableFuture.class, CompletableFuture.completedFuture(null));
  }

  private QuietDriver() {}

  static Connection connect(String url, Properties properties) throws SQLException {
    return new SnowflakeDriver().connect(url, properties);
  }

  private static void setInMinicore(String name, Class<?> type, Object value) {
    try {
      MethodHandles.privateLookupIn(Minicore.class, MethodHandles.lookup())
          .findStaticVarHandle(Minicore.class, name, type)
          .setVolatile(value);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the driver that the plugin was built for", e);
    }
  }
}
