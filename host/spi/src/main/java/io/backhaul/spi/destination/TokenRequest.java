package io.backhaul.spi.destination;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.SyncException;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks an OAuth2 token service for a bearer token, by any grant. */
public final class TokenRequest {
  /**
   * What the service gave.
   *
   * @param answer all of it, which holds secrets
   */
  public record Grant(Credentials credentials, JsonValue answer) {
    @Override
    public String toString() {
      return credentials.toString();
    }
  }

  private static final Pattern SECONDS = Pattern.compile("([1-9][0-9]{0,8})(\\.[0-9]+)?");
  private static final int MAX_REASON_LENGTH = 300;

  private final Address url;
  private final List<String> secrets;
  private final String advice;
  private final Request request;

  /**
   * Contacts nothing yet.
   *
   * @param secrets what no message may repeat
   * @param advice what to do if the service refuses, as a sentence
   */
  public TokenRequest(
      Address url,
      Map<String, String> form,
      Map<String, String> headers,
      List<String> secrets,
      String advice) {
    this.url = url;
    this.secrets = List.copyOf(secrets);
    this.advice = advice;
    this.request = Request.form(url.uri(), form, headers);
  }

  /**
   * Sends it once.
   *
   * @throws SyncException if the answer has no usable token
   */
  public Grant send(Http http) {
    Response answer = http.send(request);
    JsonValue content = answer.json().orElse(JsonValue.NULL);
    String token = Json.text(content, "access_token");
    if (!answer.successful() || token.isBlank() || !token.matches("[ -~]+")) {
      boolean down = answer.status() == 429 || answer.status() >= 500;
      throw new SyncException(
          "The token service at %s gave no usable access_token: HTTP %s%s. %s"
              .formatted(
                  url.origin(),
                  answer.status(),
                  reason(content),
                  down ? "Run again when it has recovered." : advice));
    }
    Matcher seconds = SECONDS.matcher(Json.text(content, "expires_in"));
    return new Grant(
        new Credentials(
            Map.of("Authorization", new Secret("Bearer " + token)),
            seconds.matches()
                ? Optional.of(Duration.ofSeconds(Long.parseLong(seconds.group(1))))
                : Optional.empty()),
        content);
  }

  /** Only the standard error fields, since the rest of the answer may hold a token. */
  private String reason(JsonValue content) {
    String reason =
        Stream.of("error", "error_description")
            .map(name -> Json.text(content, name))
            .filter(text -> !text.isEmpty())
            .map(text -> ", " + text)
            .collect(Collectors.joining());
    for (String secret : secrets) {
      reason = reason.replace(Percent.encode(secret), Secret.MASK).replace(secret, Secret.MASK);
    }
    return reason
        .substring(0, Math.min(reason.length(), MAX_REASON_LENGTH))
        .replaceAll("\\p{Cc}", " ");
  }
}
