package io.backhaul.plugins.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers the settings, the URL's parameters and the extra properties into one login. */
final class LoginSettings {
  /** These keep the driver quiet and the engine's SQL meaning what it says. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("DISABLEPLATFORMDETECTION", "true"),
          Map.entry("CLIENT_TELEMETRY_ENABLED", "false"),
          Map.entry("CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false"),
          Map.entry("AUTOCOMMIT", "true"),
          Map.entry("MULTI_STATEMENT_COUNT", "1"),
          Map.entry("QUOTED_IDENTIFIERS_IGNORE_CASE", "false"),
          Map.entry("ROWS_PER_RESULTSET", "0"),
          Map.entry("TIMEZONE", "UTC"),
          Map.entry("TIMESTAMP_INPUT_FORMAT", "AUTO"),
          Map.entry("TIMESTAMP_TZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM"),
          // Past the threshold the driver would create a stage, and DDL commits.
          Map.entry("CLIENT_STAGE_ARRAY_BINDING_THRESHOLD", "0"));

  /** The driver would buffer 1.5 GB of a result, and a dead worker's query would run on. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "APPLICATION", "Backhaul",
          "ABORT_DETACHED_QUERY", "true",
          "CLIENT_MEMORY_LIMIT", "256",
          "CLIENT_PREFETCH_THREADS", "2",
          "CLIENT_RESULT_CHUNK_SIZE", "48");

  private static final List<String> SAME_NAME =
      List.of("account", "user", "password", "token", "warehouse", "database", "schema", "role");
  private static final Pattern ACCOUNT =
      Pattern.compile(
          "(?:https://)?([\\w-]+(?:\\.[\\w-]+){0,3}?)(?:\\.snowflakecomputing\\.com/?)?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:snowflake://|https://)((?:https?://)?[\\w.-]++(?::[0-9]{1,5})?)/?(?:\\?(.*))?");

  private final Settings settings;
  private final Mistakes mistakes;
  private final Map<String, String> given = new HashMap<>();

  LoginSettings(Settings settings, Mistakes mistakes) {
    this.settings = settings;
    this.mistakes = mistakes;
  }

  Login read() {
    for (String key : SAME_NAME) {
      settings
          .optionalText(key)
          .map(value -> key.equals("password") ? value : value.strip())
          .filter(value -> !value.isEmpty())
          .ifPresent(value -> put(key, key, value));
    }
    settings.textMap("properties").forEach((name, value) -> put("properties", name, value));
    String server = settings.has("url") ? readUrl() : readAccount();
    List.of("user", "database").forEach(this::require);
    readCredential();

    Map<String, String> properties = new HashMap<>(DEFAULTS);
    long seconds = Math.max(1, settings.duration("connect_timeout").toSeconds());
    properties.put("LOGINTIMEOUT", Long.toString(seconds));
    properties.putAll(given);
    properties.putAll(FIXED);
    return new Login(
        server, properties, settings.optionalText("private_key_file").map(String::strip));
  }

  private String readAccount() {
    require("account");
    Matcher account = ACCOUNT.matcher(given.getOrDefault("ACCOUNT", "missing"));
    if (!account.matches()) {
      mistakes.at("account").add("expected an identifier such as myorg-myaccount");
      return "";
    }
    // The driver takes the account from the host, less any region.
    given.remove("ACCOUNT");
    return account.group(1) + ".snowflakecomputing.com";
  }

  private String readUrl() {
    Matcher url = URL.matcher(settings.text("url").strip());
    if (!url.matches()) {
      mistakes
          .at("url")
          .add("expected a URL such as jdbc:snowflake://myorg-myaccount.snowflakecomputing.com");
      return "";
    }
    Pattern.compile("&")
        .splitAsStream(Objects.toString(url.group(2), ""))
        .filter(parameter -> !parameter.isEmpty())
        .forEach(this::readParameter);
    if (!url.group(1).contains(".")) {
      require("account");
    }
    return url.group(1);
  }

  private void readParameter(String parameter) {
    String[] parts = parameter.split("=", 2);
    if (parts.length < 2 || Pattern.compile("%(?!\\p{XDigit}{2})").matcher(parameter).find()) {
      mistakes.at("url").add("expected percent-encoded NAME=VALUE pairs after the ?");
    } else {
      put("url", URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
    }
  }

  private void readCredential() {
    settings
        .optionalText("private_key_password")
        .ifPresent(password -> put("private_key_password", "private_key_pwd", password));
    if (settings.has("private_key")) {
      Optional<String> key = PrivateKeys.forDriver(settings.text("private_key"));
      if (key.isEmpty()) {
        mistakes.at("private_key").add("expected " + PrivateKeys.EXPECTED);
      }
      put("private_key", "private_key_base64", key.orElse(""));
    }
    long ways =
        Stream.of("PRIVATE_KEY_BASE64", "PRIVATE_KEY_FILE", "TOKEN", "PASSWORD")
                .filter(given::containsKey)
                .count()
            + (settings.has("private_key_file") ? 1 : 0);
    if (ways != 1) {
      mistakes
          .at("private_key")
          .add("give exactly one of private_key, private_key_file, token and password");
    }
    if (given.containsKey("TOKEN")) {
      given.putIfAbsent("AUTHENTICATOR", "PROGRAMMATIC_ACCESS_TOKEN");
    }
  }

  private void require(String key) {
    if (!given.containsKey(key.toUpperCase(Locale.ROOT))) {
      mistakes.at(key).add("is required, unless url gives it");
    }
  }

  /** The driver reads names in any letter case, and of two spellings would take either. */
  private void put(String setting, String name, String value) {
    String upper = name.strip().toUpperCase(Locale.ROOT);
    String property = upper.equals("DB") ? "DATABASE" : upper;
    String fixed = FIXED.get(property);
    String earlier = given.putIfAbsent(property, value);
    if ((fixed != null && !fixed.equalsIgnoreCase(value)) || property.equals(Login.TAG)) {
      mistakes.at(setting).add("sets " + name + ", which Backhaul sets itself. Remove it");
    } else if (earlier != null && !earlier.equals(value)) {
      mistakes.at(setting).add("gives " + name + " a second value. Keep only one");
    }
  }
}
