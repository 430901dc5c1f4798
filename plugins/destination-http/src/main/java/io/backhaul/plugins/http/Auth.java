package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How requests are signed in. */
interface Auth {
  String AUTHORIZATION = "Authorization";

  Setting SETTING =
      Setting.group(
          "auth",
          "How to sign in.",
          Setting.choice(
                  "type",
                  List.of("none", "basic", "bearer", "header", "oauth2"),
                  "The kind of credentials.")
              .orElse("none"),
          Setting.secret("username", "For basic: the user name, or the API key or write key."),
          Setting.secret("password", "For basic: the password. It may be left out."),
          Setting.secret("token", "For bearer: the token."),
          Setting.text("name", "For header: the header's name."),
          Setting.secret("value", "For header: the header's value."),
          Setting.text("token_url", "For oauth2: where tokens are issued.").asAddress(),
          Setting.text("client_id", "For oauth2: the client's id."),
          Setting.secret("client_secret", "For oauth2: the client's secret."),
          Setting.of("scope", Setting.Plain.TEXTS, "For oauth2: the scopes to ask for."),
          Setting.text("audience", "For oauth2: the audience to ask for."),
          Setting.choice(
              "client_auth",
              List.of("basic", "body"),
              "For oauth2: where the id and secret go. The default is basic."));

  Credentials signIn(Http http);

  boolean sets(String header);

  /** Who signs in, if that can be told without a secret. */
  Optional<String> account();

  static Auth read(Settings auth, Mistakes mistakes) {
    String type = auth.text("type");
    List<String> keys =
        switch (type) {
          case "basic" -> List.of("username", "password");
          case "bearer" -> List.of("token");
          case "header" -> List.of("name", "value");
          case "oauth2" ->
              List.of(
                  "token_url", "client_id", "client_secret", "scope", "audience", "client_auth");
          default -> List.of();
        };
    for (Setting member : ((Setting.Group) SETTING.shape()).members()) {
      String key = member.name();
      if (auth.has(key) && !key.equals("type") && !keys.contains(key)) {
        mistakes
            .at(key)
            .add("is not used when auth.type is %s. Remove it, or change the type".formatted(type));
      }
    }
    return switch (type) {
      case "basic" -> FixedAuth.basic(auth, mistakes);
      case "bearer" -> FixedAuth.bearer(auth, mistakes);
      case "header" -> FixedAuth.header(auth, mistakes);
      case "oauth2" -> new ClientCredentials(auth, mistakes);
      default -> new FixedAuth(Map.of(), Optional.empty());
    };
  }

  /** Stripped, since a value that was read from a file often ends in a line break. */
  static String required(Settings auth, String key, Mistakes mistakes) {
    String value = auth.optionalText(key).orElse("").strip();
    if (value.isEmpty()) {
      mistakes.at(key).add("is required when auth.type is " + auth.text("type"));
    }
    return value;
  }

  static String basicHeader(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }
}
