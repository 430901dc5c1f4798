package io.backhaul.plugins.crm.hubspot;

import static java.util.Objects.requireNonNull;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.TokenRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Signs in with a service key, or with an OAuth app's refresh token. */
final class Auth {
  static final Setting SETTING =
      Setting.group(
              "auth",
              "How to sign in.",
              Setting.choice("type", List.of("service_key", "oauth2"), "The kind of credentials.")
                  .orElse("service_key"),
              Setting.secret("key", "For service_key: the key, or a private app's access token."),
              Setting.text("client_id", "For oauth2: the app's client id."),
              Setting.secret("client_secret", "For oauth2: the app's client secret."),
              Setting.secret("refresh_token", "For oauth2: the refresh token of its installation."))
          .required();

  private static final List<String> KEY = List.of("key");
  private static final List<String> OAUTH = List.of("client_id", "client_secret", "refresh_token");

  private final Api api;
  private final boolean oauth;
  private final Map<String, String> given = new LinkedHashMap<>();

  Auth(Settings auth, Api api, Mistakes mistakes) {
    this.api = api;
    String type = auth.text("type");
    this.oauth = type.equals("oauth2");
    for (String name : oauth ? OAUTH : KEY) {
      // A value that was read from a file often ends in a line break.
      String value = auth.optionalText(name).orElse("").strip();
      given.put(name, value);
      if (value.isEmpty()) {
        mistakes.at(name).add("is required when auth.type is " + type);
      } else if (!value.matches("[!-~]+")) {
        mistakes.at(name).add("has a space or a character that is not ASCII. Copy it again");
      }
    }
    for (String name : oauth ? KEY : OAUTH) {
      if (auth.has(name)) {
        mistakes
            .at(name)
            .add("is not used when auth.type is %s. Remove it, or change the type".formatted(type));
      }
    }
  }

  Credentials signIn(Http http) {
    if (!oauth) {
      return Credentials.fixed(Map.of("Authorization", new Secret("Bearer " + given("key"))));
    }
    Map<String, String> form = new LinkedHashMap<>(given);
    form.put("grant_type", "refresh_token");
    return new TokenRequest(
            api.address("oauth", "token"),
            form,
            Map.of(),
            List.of(given("client_secret"), given("refresh_token")),
            "Check client_id, client_secret and refresh_token under auth, and that the app is still installed.")
        .send(http)
        .credentials();
  }

  /** Asks which app these credentials belong to. Empty if HubSpot will not say. */
  Optional<String> appId(Http http) {
    Response answer = http.send(oauth ? introspection() : keyDetails());
    if (answer.status() / 100 == 4 && !Answers.busy(answer)) {
      return Optional.empty();
    }
    return Optional.of(Json.text(Answers.read(answer), oauth ? "app_id" : "appId"))
        .filter(id -> !id.isEmpty());
  }

  /** It has no dated version. */
  private Request keyDetails() {
    return Api.post(
        api.address("/oauth/v2/private-apps/get/access-token-info"),
        Json.object().add("tokenKey", given("key")));
  }

  private Request introspection() {
    Map<String, String> form = new LinkedHashMap<>(given);
    form.put("token", form.remove("refresh_token"));
    form.put("token_type_hint", "refresh_token");
    return Request.form(api.address("oauth", "token", "introspect").uri(), form, Map.of());
  }

  private String given(String name) {
    return requireNonNull(given.get(name));
  }
}
