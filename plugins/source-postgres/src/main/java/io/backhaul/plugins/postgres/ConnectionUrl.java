package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.InvalidSettingsException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a libpq or JDBC URL. No message quotes it, since any part may be a mistyped password. */
final class ConnectionUrl {
  private static final Pattern FORM =
      Pattern.compile(
          "(?is)(?<jdbc>jdbc:)?postgres(?:ql)?:"
              + "(?://(?:(?<login>[^/?]*)@)?(?<server>[^/?@]*)/?)?"
              + "(?<database>[^?@/]*)(?:\\?(?<query>.*))?");
  private static final Pattern SERVER = Pattern.compile("(\\[[^]]*]|[^:]*)(?::([0-9]*))?");
  private static final String ENCODE =
      "Percent-encode any @, /, ? or % in the user and password, or give them as separate settings";

  /**
   * What a parameter stands for: one of our settings, or else a property of the driver. The driver
   * has others that load classes and write files, so nothing outside this list gets through.
   */
  private static final Map<String, String> PARAMETERS =
      Map.ofEntries(
          Map.entry("host", "host"),
          Map.entry("port", "port"),
          Map.entry("dbname", "database"),
          Map.entry("user", "user"),
          Map.entry("password", "password"),
          Map.entry("ssl", "ssl"),
          Map.entry("sslmode", "ssl_mode"),
          Map.entry("sslrootcert", "ssl_root_cert"),
          Map.entry("sslcert", "ssl_cert"),
          Map.entry("sslkey", "ssl_key"),
          Map.entry("sslpassword", "ssl_password"),
          Map.entry("sslnegotiation", "sslNegotiation"),
          Map.entry("channelbinding", "channelBinding"),
          Map.entry("connecttimeout", "connect_timeout"),
          Map.entry("applicationname", "ApplicationName"),
          Map.entry("currentschema", "currentSchema"),
          Map.entry("options", "options"));

  private final Map<String, String> values = new LinkedHashMap<>();
  private final boolean jdbc;

  private ConnectionUrl(boolean jdbc) {
    this.jdbc = jdbc;
  }

  /** The URL's parts, under the names that {@link #PARAMETERS} gives them. */
  static Map<String, String> parse(String text) {
    Matcher url = FORM.matcher(text.strip());
    if (!url.matches()) {
      throw mistake(
          "expected postgres://USER:PASSWORD@HOST:PORT/DATABASE or a JDBC URL. " + ENCODE);
    }
    ConnectionUrl parts = new ConnectionUrl(url.group("jdbc") != null);
    if (url.group("login") != null) {
      String[] login = url.group("login").split(":", 2);
      parts.put("user", login[0]);
      parts.put("password", login.length == 2 ? login[1] : "");
    }
    if (url.group("server") != null) {
      parts.readServer(url.group("server"));
    } else if (parts.jdbc) {
      parts.put("host", "localhost");
    }
    parts.put("database", url.group("database"));
    if (url.group("query") != null) {
      parts.readQuery(url.group("query"));
    }
    return parts.values;
  }

  private void readServer(String text) {
    Matcher server = SERVER.matcher(text);
    if (text.contains(",") || !server.matches()) {
      throw mistake("expected one host and a port number. " + ENCODE);
    }
    put("host", server.group(1));
    put("port", server.group(2) == null ? "" : server.group(2));
  }

  private void readQuery(String query) {
    for (String parameter : query.split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      String key = PARAMETERS.get(pair[0].toLowerCase(Locale.ROOT).replace("_", ""));
      if (key != null) {
        put(key, pair.length == 2 ? pair[1] : key.equals("ssl") ? "true" : "");
      } else if (!parameter.isEmpty()) {
        boolean mayBeSecret = pair.length == 1 || query.matches("(?is).*(@|password=).*");
        throw mistake(
            "%s is not supported. Remove it; the supported ones are %s"
                .formatted(
                    mayBeSecret ? "one of its parameters" : "the parameter " + pair[0],
                    String.join(", ", new TreeSet<>(PARAMETERS.keySet()))));
      }
    }
  }

  private void put(String key, String encoded) {
    if (encoded.isEmpty()) {
      return;
    }
    String value = decode(encoded);
    String earlier = values.put(key, value);
    if (earlier != null && !earlier.equals(value)) {
      throw mistake("gives two different values for " + key);
    }
  }

  private String decode(String encoded) {
    try {
      // A plus is a space to the JDBC driver, and itself to libpq.
      return URLDecoder.decode(jdbc ? encoded : encoded.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException quotesTheUrl) {
      throw mistake("has a % that two hexadecimal digits do not follow. " + ENCODE);
    }
  }

  private static InvalidSettingsException mistake(String message) {
    return new InvalidSettingsException("url", message);
  }
}
