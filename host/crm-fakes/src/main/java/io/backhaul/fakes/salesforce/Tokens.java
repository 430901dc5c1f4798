package io.backhaul.fakes.salesforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The token service of one external client app. */
final class Tokens {
  static final String IDENTITY = "https://login.salesforce.com/id/%s/" + Org.USER;

  /** Made on first use, since it takes a while. */
  private static final class Certificate {
    static final KeyPair KEYS = generate();

    private static KeyPair generate() {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2_048);
        return generator.generateKeyPair();
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  final Set<String> valid = new HashSet<>();
  boolean refusing;

  static String privateKey() {
    String lines =
        Base64.getMimeEncoder(64, new byte[] {'\n'})
            .encodeToString(Certificate.KEYS.getPrivate().getEncoded());
    return "-----BEGIN PRIVATE KEY-----\n" + lines + "\n-----END PRIVATE KEY-----\n";
  }

  Reply issue(String body, String instanceUrl, String identity, boolean saysExpiry) {
    Map<String, String> form = new HashMap<>();
    for (String pair : body.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      form.put(parts[0], URLDecoder.decode(parts[parts.length - 1], UTF_8));
    }
    boolean proven =
        switch (form.getOrDefault("grant_type", "")) {
          case "client_credentials" ->
              FakeSalesforce.CLIENT_ID.equals(form.get("client_id"))
                  && FakeSalesforce.CLIENT_SECRET.equals(form.get("client_secret"));
          case "urn:ietf:params:oauth:grant-type:jwt-bearer" ->
              verified(form.getOrDefault("assertion", "").split("\\.", -1));
          default -> false;
        };
    if (refusing || !proven) {
      return Reply.json(
          400,
          Json.object()
              .add("error", "invalid_grant")
              .add("error_description", "authentication failure")
              .build());
    }
    String token = "00D!" + UUID.randomUUID();
    valid.add("Bearer " + token);
    var answer =
        Json.object()
            .add("access_token", token)
            .add("instance_url", instanceUrl)
            .add("id", identity)
            .add("token_type", "Bearer");
    return Reply.json(200, (saysExpiry ? answer.add("expires_in", 7_200) : answer).build());
  }

  private static boolean verified(String[] jwt) {
    if (jwt.length != 3) {
      return false;
    }
    try {
      Base64.Decoder base64 = Base64.getUrlDecoder();
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initVerify(Certificate.KEYS.getPublic());
      signature.update((jwt[0] + "." + jwt[1]).getBytes(UTF_8));
      JsonObject claims = Json.parse(base64.decode(jwt[1])).asJsonObject();
      long left = claims.getJsonNumber("exp").longValue() - Instant.now().getEpochSecond();
      return signature.verify(base64.decode(jwt[2]))
          && Json.parse(base64.decode(jwt[0])).asJsonObject().getString("alg").equals("RS256")
          && claims.getString("iss").equals(FakeSalesforce.CLIENT_ID)
          && claims.getString("sub").equals(FakeSalesforce.USERNAME)
          && claims.getString("aud").equals("https://login.salesforce.com")
          && left > -180;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
