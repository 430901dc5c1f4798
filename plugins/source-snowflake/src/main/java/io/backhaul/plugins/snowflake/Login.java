package io.backhaul.plugins.snowflake;

import io.backhaul.spi.Json;
import io.backhaul.spi.SyncException;
import jakarta.json.JsonObjectBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;

/**
 * Where and how to sign in.
 *
 * @param server a host, and perhaps a port
 * @param properties the driver's, by upper-case name
 */
record Login(String server, Map<String, String> properties, Optional<String> keyFile) {
  static final String TAG = "QUERY_TAG";

  /** The labels go in the query tag of every statement. */
  Connection connect(Map<String, String> labels) throws SQLException {
    JsonObjectBuilder tag = Json.object().add("app", "backhaul");
    new TreeMap<>(labels).forEach(tag::add);
    Properties all = new Properties();
    all.putAll(properties);
    all.setProperty(TAG, Json.write(tag.build()));
    keyFile.ifPresent(file -> all.setProperty("PRIVATE_KEY_BASE64", PrivateKeys.read(file)));
    // The driver fails on an encrypted key with no password at all, rather than refuse it.
    if (all.containsKey("PRIVATE_KEY_BASE64")) {
      all.putIfAbsent("PRIVATE_KEY_PWD", "none");
    }
    try {
      return QuietDriver.connect("jdbc:snowflake://" + server + "/", all);
    } catch (NoClassDefFoundError missing) {
      throw new SyncException(
          "Snowflake's driver did not load. Restore plugins/lib/snowflake-jdbc.jar in the distribution, and keep no copy of this plugin in the home.",
          missing);
    }
  }

  /** A property that is no secret, or a placeholder for the reader to fill in. */
  String named(String property) {
    return properties.getOrDefault(property, "<" + property.toLowerCase(Locale.ROOT) + ">");
  }

  @Override
  public String toString() {
    return named("USER") + " at " + server;
  }
}
