package io.backhaul.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a PostgreSQL store is. The driver repeats its URL in logs and errors, so that gets only the
 * address, and the login goes with the properties.
 *
 * @param address host, port and database
 */
public record StoreUrl(String address, Map<String, String> properties) {
  public static final String VARIABLE = "BACKHAUL_STORE_URL";

  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-f:.]+])(?::[0-9]{1,5})?";
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
              + "(?<address>%s(?:,%s){0,9}/[^/?@\\s]+)(?:\\?(?<query>.*))?".formatted(HOST, HOST));

  /** Empty if the store is the embedded one. */
  public static Optional<StoreUrl> of(Map<String, String> environment) {
    return Optional.ofNullable(environment.get(VARIABLE))
        .filter(text -> !text.isBlank())
        .map(StoreUrl::parse);
  }

  public static StoreUrl parse(String text) {
    Matcher match = FORM.matcher(text.strip());
    if (!match.matches()) {
      throw malformed();
    }
    Map<String, String> properties = new HashMap<>();
    for (String part : new String[] {"user", "password"}) {
      if (match.group(part) != null) {
        properties.put(part, decode(match.group(part).replace("+", "%2B")));
      }
    }
    String query = match.group("query");
    if (query != null && !query.isEmpty()) {
      for (String pair : query.split("&", -1)) {
        if (!pair.matches("\\w+=.*")) {
          throw malformed();
        }
        String[] parts = pair.split("=", 2);
        properties.put(parts[0], decode(parts[1]));
      }
    }
    return new StoreUrl(match.group("address"), Map.copyOf(properties));
  }

  String jdbc() {
    return "jdbc:postgresql://" + address;
  }

  @Override
  public String toString() {
    return "postgres://" + address;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static StoreSettingException malformed() {
    return new StoreSettingException(
        "Expected the store's URL, as in BACKHAUL_STORE_URL, to be postgres://USER:PASSWORD@HOST:PORT/DATABASE"
            + " or jdbc:postgresql://HOST:PORT/DATABASE?user=USER&password=PASSWORD."
            + " In a password, write / as %2F, ? as %3F, & as %26 and % as %25.");
  }
}
