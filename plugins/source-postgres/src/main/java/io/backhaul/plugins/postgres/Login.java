package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** Where and as whom to connect. Not a record, which would print the password. */
final class Login {
  private static final int OLDEST_VERSION = 14;

  private final String server;
  private final String database;
  private final Properties properties;

  Login(String server, String database, Properties properties) {
    this.server = server;
    this.database = database;
    this.properties = properties;
  }

  String server() {
    return server;
  }

  String database() {
    return database;
  }

  String user() {
    return properties.getProperty("user", "");
  }

  /** Connects and runs the setup. The timeout covers both, and nothing after them. */
  Connection connect(Map<String, String> overrides, String setup) throws SQLException {
    Properties all = new Properties();
    all.setProperty("ApplicationName", "backhaul");
    all.setProperty("tcpKeepAlive", "true");
    // Lets the driver send its own settings with the login, which saves a round trip.
    all.setProperty("assumeMinServerVersion", Integer.toString(OLDEST_VERSION));
    all.putAll(properties);
    all.putAll(overrides);
    String url = "jdbc:postgresql://" + server + "/" + URLEncoder.encode(database, UTF_8);
    // DriverManager cannot see a driver that is inside a plugin.
    Connection connection = requireNonNull(new Driver().connect(url, all));
    try {
      int version = connection.getMetaData().getDatabaseMajorVersion();
      if (version < OLDEST_VERSION) {
        throw new SQLException(
            "it is version " + version + ", and Backhaul needs " + OLDEST_VERSION + " or later",
            "08004");
      }
      Statements.execute(connection, setup);
      connection.setNetworkTimeout(Runnable::run, 0);
      return connection;
    } catch (SQLException failure) {
      Statements.hangUp(connection);
      throw failure;
    }
  }
}
