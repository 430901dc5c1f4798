package io.backhaul.plugins.http;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Settings;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The OAuth2 client-credentials grant. The host keeps each token for its lifetime. */
final class ClientCredentials implements Auth {
  private static final Pattern SECONDS = Pattern.compile("([1-9][0-9]{0,8})(\\.[0-9]+)?");
  private static final int MAX_REASON_LENGTH = 300;

  private final Address tokenUrl;
  private final String clientId;
  private final List<String> formsOfSecret;
  private final Request request;

  ClientCredentials(Settings auth, Mistakes mistakes) {
    String url = Auth.required(auth, "token_url", mistakes);
    // A missing address has been reported, and needs no second mistake.
    this.tokenUrl = Address.parse(url, url.isEmpty() ? new Mistakes() : mistakes.at("token_url"));
    this.clientId = Auth.required(auth, "client_id", mistakes);
    String secret = Auth.required(auth, "client_secret", mistakes);
    // RFC 6749, section 2.3.1, has both encoded before they are joined.
    String basic = Auth.basicHeader(Percent.encode(clientId), Percent.encode(secret));
    this.formsOfSecret =
        List.of(basic.substring("Basic ".length()), Percent.encode(secret), secret);

    JsonObjectBuilder form = Json.object().add("grant_type", "client_credentials");
    Map<String, String> headers =
        new HashMap<>(Map.of("Content-Type", Form.CONTENT_TYPE, "Accept", "application/json"));
    if (auth.optionalText("client_auth").orElse("basic").equals("body")) {
      form.add("client_id", clientId).add("client_secret", secret);
    } else {
      headers.put(AUTHORIZATION, basic);
    }
    if (!auth.texts("scope").isEmpty()) {
      form.add("scope", String.join(" ", auth.texts("scope")));
    }
    auth.optionalText("audience").ifPresent(audience -> form.add("audience", audience));
    this.request =
        new Request("POST", tokenUrl.uri(), Map.copyOf(headers), Form.encode(form.build()), false);
  }

  @Override
  public Credentials signIn(Http http) {
    Response answer = http.send(request);
    JsonValue content = Answers.json(answer).orElse(JsonValue.NULL);
    String token = Fields.text(Fields.find(content, "access_token"));
    if (!answer.successful() || token.isBlank() || !Headers.isPrintable(token)) {
      String advice =
          answer.status() == 429 || answer.status() >= 500
              ? "Run again when it has recovered."
              : "Check token_url, client_id, client_secret, client_auth and scope under auth.";
      throw new SyncException(
          "The token service at %s gave no usable access_token: HTTP %s%s. %s"
              .formatted(tokenUrl.origin(), answer.status(), reason(content), advice));
    }
    Matcher seconds = SECONDS.matcher(Fields.text(Fields.find(content, "expires_in")));
    return new Credentials(
        Map.of(AUTHORIZATION, new Secret("Bearer " + token)),
        seconds.matches()
            ? Optional.of(Duration.ofSeconds(Long.parseLong(seconds.group(1))))
            : Optional.empty());
  }

  @Override
  public boolean sets(String header) {
    return header.equalsIgnoreCase(AUTHORIZATION);
  }

  @Override
  public Optional<String> account() {
    return Optional.of(clientId);
  }

  /** Only the standard error fields, since the rest of the answer may hold a token. */
  private String reason(JsonValue content) {
    String reason =
        Stream.of("error", "error_description")
            .map(name -> Fields.text(Fields.find(content, name)))
            .filter(text -> !text.isEmpty())
            .map(text -> ", " + text)
            .collect(Collectors.joining());
    for (String secret : formsOfSecret) {
      reason = reason.replace(secret, Secret.MASK);
    }
    return reason
        .substring(0, Math.min(reason.length(), MAX_REASON_LENGTH))
        .replaceAll("\\p{Cc}", " ");
  }
}
