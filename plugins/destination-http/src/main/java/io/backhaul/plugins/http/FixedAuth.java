package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Credentials that are the same in every request. */
record FixedAuth(Map<String, Secret> headers, Optional<String> account) implements Auth {
  /** What APIs that take a key as the user name have their users put for the password. */
  private static final Set<String> FILLER_PASSWORDS = Set.of("", "x", "api_token", "x-oauth-basic");

  static FixedAuth basic(Settings auth, Mistakes mistakes) {
    String password = auth.optionalText("password").orElse("");
    // Some APIs take a key as the password, with no user name.
    String user =
        password.isEmpty()
            ? Auth.required(auth, "username", mistakes)
            : auth.optionalText("username").orElse("").strip();
    if (user.contains(":")) {
      mistakes.at("username").add("cannot hold a colon. Put what follows it under password");
    }
    boolean named =
        !user.isEmpty() && !FILLER_PASSWORDS.contains(password.toLowerCase(Locale.ROOT));
    return new FixedAuth(
        Map.of(AUTHORIZATION, new Secret(Auth.basicHeader(user, password))),
        named ? Optional.of(user) : Optional.empty());
  }

  static FixedAuth bearer(Settings auth, Mistakes mistakes) {
    return anonymous(AUTHORIZATION, "Bearer " + headerValue(auth, "token", mistakes));
  }

  static FixedAuth header(Settings auth, Mistakes mistakes) {
    String name = Auth.required(auth, "name", mistakes);
    if (!name.isEmpty()) {
      Headers.checkName(name, mistakes.at("name"));
    }
    return anonymous(name, headerValue(auth, "value", mistakes));
  }

  @Override
  public Credentials signIn(Http http) {
    return Credentials.fixed(headers);
  }

  @Override
  public boolean sets(String header) {
    return headers.keySet().stream().anyMatch(header::equalsIgnoreCase);
  }

  private static FixedAuth anonymous(String name, String value) {
    return new FixedAuth(Map.of(name, new Secret(value)), Optional.empty());
  }

  private static String headerValue(Settings auth, String key, Mistakes mistakes) {
    String value = Auth.required(auth, key, mistakes);
    if (!Headers.isPrintable(value)) {
      mistakes.at(key).add(Headers.ASCII_ONLY);
    }
    return value;
  }
}
