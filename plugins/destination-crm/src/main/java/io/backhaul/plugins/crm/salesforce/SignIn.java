package io.backhaul.plugins.crm.salesforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Address;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.TokenRequest;
import jakarta.json.JsonObject;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The client-credentials and JWT bearer grants of an external client app. */
final class SignIn {
  static final Setting SETTING =
      Setting.group(
              "auth",
              "How to sign in, as an external client app.",
              Setting.choice("type", List.of("client_credentials", "jwt"), "The OAuth flow.")
                  .orElse("client_credentials"),
              Setting.text("client_id", "The app's consumer key.").required(),
              Setting.secret("client_secret", "For client_credentials: the consumer secret."),
              Setting.text("username", "For jwt: the user to act as."),
              Setting.secret("private_key", "For jwt: PEM text of the certificate's RSA key."))
          .required();

  private static final Pattern PEM =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]*)-----END PRIVATE KEY-----");
  private static final Duration ASSERTION_LIFE = Duration.ofMinutes(2);

  private final String origin;
  private final Address tokenUrl;
  private final String clientId;
  private final String secret;
  private final String username;
  private final Optional<PrivateKey> key;

  SignIn(String origin, Settings auth, Mistakes mistakes) {
    this.origin = origin;
    tokenUrl = new Address(origin, "/services/oauth2/token");
    clientId = auth.text("client_id").strip();
    boolean jwt = auth.text("type").equals("jwt");
    secret = text(auth, "client_secret", !jwt, mistakes);
    username = text(auth, "username", jwt, mistakes);
    key =
        Optional.of(text(auth, "private_key", jwt, mistakes))
            .filter(pem -> !pem.isEmpty())
            .flatMap(pem -> parse(pem, mistakes.at("private_key")));
  }

  Credentials send(Http http) {
    TokenRequest.Grant grant = key.map(this::byJwt).orElseGet(this::bySecret).send(http);
    // Requests go only where the user said, so an org that is elsewhere is theirs to correct.
    String instance = Json.text(grant.answer(), "instance_url");
    Address actual = Address.parse(instance, new Mistakes());
    if (!instance.isEmpty() && !actual.origin().equals(origin)) {
      throw new SyncException(
          "Salesforce says that this org is at %s, not at %s. Correct the destination's url."
              .formatted(actual.origin(), origin));
    }
    return grant.credentials();
  }

  private TokenRequest bySecret() {
    return new TokenRequest(
        tokenUrl,
        Map.of("grant_type", "client_credentials", "client_id", clientId, "client_secret", secret),
        Map.of(),
        List.of(secret),
        "Check client_id and client_secret, and that the app has the client credentials flow enabled, with a Run As user.");
  }

  private TokenRequest byJwt(PrivateKey signer) {
    boolean sandbox = origin.contains(".sandbox.") || origin.contains(".scratch.");
    JsonObject claims =
        Json.object()
            .add("iss", clientId)
            .add("sub", username)
            .add("aud", sandbox ? "https://test.salesforce.com" : "https://login.salesforce.com")
            .add("exp", Instant.now().plus(ASSERTION_LIFE).getEpochSecond())
            .build();
    String content =
        encode("{\"alg\":\"RS256\"}".getBytes(UTF_8))
            + "."
            + encode(Json.write(claims).getBytes(UTF_8));
    String assertion = content + "." + encode(sign(content, signer));
    return new TokenRequest(
        tokenUrl,
        Map.of("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion", assertion),
        Map.of(),
        List.of(assertion),
        "Check client_id and username, that the app has this key's certificate, and that the user is pre-authorized for it.");
  }

  private static byte[] sign(String content, PrivateKey signer) {
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(signer);
      signature.update(content.getBytes(UTF_8));
      return signature.sign();
    } catch (GeneralSecurityException e) {
      throw new SyncException("The private_key cannot sign. Make a new RSA key of 2048 bits.", e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  private static String text(Settings auth, String name, boolean needed, Mistakes mistakes) {
    String text = auth.optionalText(name).orElse("").strip();
    if (text.isEmpty() == needed) {
      mistakes
          .at(name)
          .add(
              "is %s when type is %s"
                  .formatted(needed ? "required" : "not used", auth.text("type")));
    }
    return text;
  }

  private static Optional<PrivateKey> parse(String pem, Mistakes mistakes) {
    // In an environment variable, a key often has its line breaks written out.
    Matcher block = PEM.matcher(pem.replace("\\r", "\r").replace("\\n", "\n"));
    try {
      byte[] der = Base64.getMimeDecoder().decode(block.find() ? block.group(1) : "");
      return Optional.of(
          KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(der)));
    } catch (GeneralSecurityException | IllegalArgumentException unreadable) {
      mistakes.add(
          "expected the text of an RSA key that starts with -----BEGIN PRIVATE KEY-----. Convert an encrypted or older one with: openssl pkcs8 -topk8 -nocrypt -in KEY");
      return Optional.empty();
    }
  }
}
