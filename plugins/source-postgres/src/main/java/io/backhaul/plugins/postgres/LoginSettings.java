package io.backhaul.plugins.postgres;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.InvalidSettingsException.Mistake;
import io.backhaul.spi.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** Joins the URL and the separate settings into one login, noting every mistake. */
final class LoginSettings {
  static final List<String> SSL_MODES =
      List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

  private final Settings settings;
  private final List<Mistake> mistakes;
  private final Map<String, String> values = new HashMap<>();

  LoginSettings(Settings settings, List<Mistake> mistakes) {
    this.settings = settings;
    this.mistakes = mistakes;
  }

  /** The result is of use only if no mistake was noted. */
  Login read() {
    boolean urlIsSound = readUrl();
    for (String key :
        List.of("host", "database", "user", "ssl_mode", "ssl_root_cert", "ssl_cert", "ssl_key")) {
      settings.optionalText(key).ifPresent(text -> join(key, text.strip()));
    }
    for (String key : List.of("password", "ssl_password")) {
      settings.optionalText(key).ifPresent(text -> join(key, text));
    }
    joinNumber("port", settings.integer("port"));
    joinNumber("connect_timeout", (settings.duration("connect_timeout").toMillis() + 999) / 1000);
    for (String key : List.of("host", "database", "user")) {
      if (urlIsSound && !values.containsKey(key)) {
        mistakes.add(new Mistake(key, "is required, unless url gives it"));
      }
    }
    String server = host() + ":" + number("port", 65535, "a port");
    return new Login(server, take("database"), properties());
  }

  private boolean readUrl() {
    try {
      settings.optionalText("url").map(ConnectionUrl::parse).ifPresent(values::putAll);
      return true;
    } catch (InvalidSettingsException unsound) {
      mistakes.addAll(unsound.mistakes());
      return false;
    }
  }

  private void join(String key, String value) {
    String inUrl = value.isEmpty() ? null : values.put(key, value);
    if (inUrl != null && !inUrl.equals(value)) {
      mistakes.add(new Mistake(key, "differs from what url says. Give it in one place"));
    }
  }

  private void joinNumber(String key, long value) {
    if (settings.has(key) || !values.containsKey(key)) {
      join(key, Long.toString(value));
    }
  }

  private String host() {
    String host = take("host");
    if (host.matches("[0-9A-Fa-f.]*:[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*")) {
      return "[" + host + "]";
    }
    if (!host.matches("[\\w.-]*|\\[[0-9A-Fa-f:.]+]")) {
      expect("host", "a host name or an IP address, with no port, scheme or socket path");
    }
    return host;
  }

  private Properties properties() {
    Properties properties = new Properties();
    String timeout = number("connect_timeout", 3600, "a connect timeout in seconds");
    properties.setProperty("connectTimeout", timeout);
    properties.setProperty("socketTimeout", timeout);
    properties.setProperty("sslmode", sslMode());
    // Given no password at all, the driver would look for one in the host's own ~/.pgpass.
    properties.setProperty("password", take("password"));
    // Likewise, it would ask for a key's password on the terminal.
    properties.setProperty("sslpassword", take("ssl_password"));
    // Without their underscores, the settings that remain are the driver's properties.
    values.forEach((key, value) -> properties.setProperty(key.replace("_", ""), value));
    return properties;
  }

  private String sslMode() {
    boolean verify = take("ssl").equalsIgnoreCase("true") || values.containsKey("ssl_root_cert");
    String given = take("ssl_mode").toLowerCase(Locale.ROOT);
    String mode = !given.isEmpty() ? given : verify ? "verify-full" : "prefer";
    if (!SSL_MODES.contains(mode)) {
      expect("ssl_mode", "an sslmode of " + String.join(", ", SSL_MODES));
    } else if (verify && SSL_MODES.indexOf(mode) < SSL_MODES.indexOf("require")) {
      expect("ssl_mode", "require, verify-ca or verify-full, since other settings ask for TLS");
    }
    if (values.containsKey("ssl_cert") && !values.containsKey("ssl_key")) {
      mistakes.add(new Mistake("ssl_key", "is required with ssl_cert"));
    }
    if (values.getOrDefault("ssl_root_cert", "system").equals("system")) {
      values.remove("ssl_root_cert");
      if (mode.startsWith("verify")) {
        trustTheRuntime(mode);
      }
    }
    // As in libpq, an authority that is named is checked against.
    return mode.equals("require") && values.containsKey("ssl_root_cert") ? "verify-ca" : mode;
  }

  private void trustTheRuntime(String mode) {
    values.put("sslfactory", DefaultJavaSSLFactory.class.getName());
    // With public authorities, verify-ca would accept the certificate of any site at all.
    if (values.containsKey("ssl_key") || mode.equals("verify-ca")) {
      mistakes.add(new Mistake("ssl_root_cert", "must name a file with verify-ca or ssl_key"));
    }
  }

  private String number(String key, int maximum, String what) {
    String text = take(key);
    int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (value < 1 || value > maximum) {
      expect(key, what + " from 1 to " + maximum);
    }
    return text;
  }

  private String take(String key) {
    String value = values.remove(key);
    return value == null ? "" : value;
  }

  private void expect(String key, String expected) {
    mistakes.add(new Mistake(settings.has(key) ? key : "url", "expected " + expected));
  }
}
