package io.backhaul.snowflake;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.definition.Kind;
import io.backhaul.run.Trials.Finding;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.Test;

class SignInTest extends OnSnowflake {
  private static final String SECRET = "s3cret-word";

  @Test
  void aKeySignsInHoweverItWasPastedAndAWrongOneIsNamed() throws Exception {
    KeyPair pair = registeredKey();
    String pem = pem("PRIVATE KEY", pair.getPrivate().getEncoded());
    Path file = Files.writeString(rig.folder.resolve("key.p8"), "\uFEFF" + pem);

    assertThat(check("private_key", pem).message()).startsWith("Signed in");
    assertThat(check("private_key", pem.replace("\r\n", " ")).message()).startsWith("Signed in");
    assertThat(check("private_key_file", file.toString()).message()).startsWith("Signed in");
    assertThat(check("private_key_file", file + ".gone").message()).contains("Cannot read");
    registeredKey();
    assertThat(check("private_key", pem).message()).contains("refused the key", "RSA_PUBLIC_KEY");
  }

  @Test
  void anEncryptedKeyNeedsItsPassword() throws Exception {
    String algorithm = "PBEWithSHA1AndDESede";
    Cipher cipher = Cipher.getInstance(algorithm);
    cipher.init(
        Cipher.ENCRYPT_MODE,
        SecretKeyFactory.getInstance(algorithm)
            .generateSecret(new PBEKeySpec(SECRET.toCharArray())));
    byte[] sealed = cipher.doFinal(registeredKey().getPrivate().getEncoded());
    String pem =
        pem(
            "ENCRYPTED PRIVATE KEY",
            new EncryptedPrivateKeyInfo(cipher.getParameters(), sealed).getEncoded());

    assertThat(check("private_key", pem, "private_key_password", SECRET).message())
        .startsWith("Signed in");
    for (Finding wrong :
        List.of(
            check("private_key", pem),
            check("private_key", pem, "private_key_password", "x" + SECRET))) {
      assertThat(wrong.message()).contains("private_key_password").doesNotContain(SECRET);
    }
  }

  @Test
  void tokensAndPasswordsSignInOrAreRefusedWithoutBeingShown() {
    assertThat(check("token", StandIn.TOKEN + "\n").message()).startsWith("Signed in");
    assertThat(check("password", StandIn.PASSWORD).message()).startsWith("Signed in");
    assertThat(check("token", SECRET).message())
        .contains("refused the token")
        .doesNotContain(SECRET);
    assertThat(check("password", SECRET).message())
        .contains("refused the password")
        .doesNotContain(SECRET);
  }

  @Test
  void aLoginDetectsNoPlatformAndLoadsNoTelemetryLibrary() {
    standIn.logins.clear();

    assertThat(check("password", StandIn.PASSWORD).message()).startsWith("Signed in");

    JsonObject environment = standIn.logins.get(0).getJsonObject("CLIENT_ENVIRONMENT");
    assertThat(environment.get("PLATFORM")).hasToString("[\"disabled\"]");
    assertThat(environment.toString()).contains("Minicore is disabled");
  }

  @Test
  void aMissingPrivilegeComesWithItsGrant() {
    assertThat(
            check(
                    "password",
                    StandIn.PASSWORD,
                    "role",
                    "SYNC",
                    "url",
                    standIn.url().replace(Database.NAME, "OTHER"))
                .message())
        .endsWith("GRANT USAGE ON DATABASE OTHER TO ROLE SYNC;");
    define(UPSERT);
    assertThat(rig.run().error().orElseThrow())
        .contains("does not exist or not authorized", "GRANT SELECT ON TABLE CUSTOMERS");
    standIn.watcher =
        statement -> {
          if (statement.wakesTheWarehouse()) {
            throw new Refusal(606, "57P03", "No active warehouse selected in the current session.");
          }
        };
    assertThat(check("password", StandIn.PASSWORD, "role", "SYNC", "warehouse", "SMALL").message())
        .endsWith("GRANT USAGE ON WAREHOUSE SMALL TO ROLE SYNC;");
  }

  private Finding check(String... settings) {
    JsonObjectBuilder source = Json.object().add("type", "snowflake").add("url", standIn.url());
    for (int at = 0; at < settings.length; at += 2) {
      source.add(settings[at], settings[at + 1]);
    }
    rig.host().definitions().put(Kind.SOURCE, "trial", source.build());
    return rig.host().trials().check(rig.host().definitions().source("trial"));
  }

  private static KeyPair registeredKey() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    KeyPair pair = generator.generateKeyPair();
    standIn.publicKey = pair.getPublic();
    return pair;
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(bytes));
  }
}
