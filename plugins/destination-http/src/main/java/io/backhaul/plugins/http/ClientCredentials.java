package io.backhaul.plugins.http;

import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Address;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Percent;
import io.backhaul.spi.destination.TokenRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The OAuth2 client-credentials grant. The host keeps each token for its lifetime. */
final class ClientCredentials implements Auth {
  private final String clientId;
  private final TokenRequest request;

  ClientCredentials(Settings auth, Mistakes mistakes) {
    String url = Auth.required(auth, "token_url", mistakes);
    // A missing address has been reported, and needs no second mistake.
    Address tokenUrl =
        Address.parse(url, url.isEmpty() ? new Mistakes() : mistakes.at("token_url"));
    this.clientId = Auth.required(auth, "client_id", mistakes);
    String secret = Auth.required(auth, "client_secret", mistakes);
    // RFC 6749, section 2.3.1, has both encoded before they are joined.
    String basic = Auth.basicHeader(Percent.encode(clientId), Percent.encode(secret));

    Map<String, String> form = new LinkedHashMap<>(Map.of("grant_type", "client_credentials"));
    boolean inBody = auth.optionalText("client_auth").orElse("basic").equals("body");
    if (inBody) {
      form.put("client_id", clientId);
      form.put("client_secret", secret);
    }
    if (!auth.texts("scope").isEmpty()) {
      form.put("scope", String.join(" ", auth.texts("scope")));
    }
    auth.optionalText("audience").ifPresent(audience -> form.put("audience", audience));
    this.request =
        new TokenRequest(
            tokenUrl,
            form,
            inBody ? Map.of() : Map.of(AUTHORIZATION, basic),
            List.of(basic.substring("Basic ".length()), secret),
            "Check token_url, client_id, client_secret, client_auth and scope under auth.");
  }

  @Override
  public Credentials signIn(Http http) {
    return request.send(http).credentials();
  }

  @Override
  public boolean sets(String header) {
    return header.equalsIgnoreCase(AUTHORIZATION);
  }

  @Override
  public Optional<String> account() {
    return Optional.of(clientId);
  }
}
