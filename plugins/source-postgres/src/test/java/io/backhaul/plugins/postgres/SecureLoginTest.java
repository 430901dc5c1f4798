package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that insists on TLS, and on a password or a certificate. */
class SecureLoginTest {
  private static final String PASSWORD = "p@ss/wörd+1";

  @TempDir static Path folder;
  private static EmbeddedPostgres server;

  @BeforeAll
  static void start() throws Exception {
    certificate("server", "localhost");
    certificate("client", "holder");
    Files.writeString(
        folder.resolve("hba.conf"),
        """
        host all postgres 127.0.0.1/32 trust
        hostssl all holder 127.0.0.1/32 cert
        hostssl all member 127.0.0.1/32 scram-sha-256
        """);
    server =
        EmbeddedPostgres.builder()
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("hba_file", file("hba.conf"))
            .setServerConfig("ssl", "on")
            .setServerConfig("ssl_cert_file", file("server.crt"))
            .setServerConfig("ssl_key_file", file("server.key"))
            .setServerConfig("ssl_ca_file", file("client.crt"))
            .start();
    try (Connection admin = server.getPostgresDatabase().getConnection()) {
      Statements.execute(
          admin, "create user holder; create user member password '" + PASSWORD + "'");
    }
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @Test
  void tlsIsUsedByDefaultAndAnAuthorityIsCheckedWhenNamed() throws SQLException {
    assertEncrypted(member(Map.of()));
    assertEncrypted(member(Map.of("ssl_root_cert", file("server.crt"))));
  }

  @Test
  void aUrlCarriesThePasswordAndTheTlsSettings() throws SQLException {
    String url =
        "postgres://member:%s@localhost:%s/postgres?sslmode=verify-full&sslrootcert=%s&channel_binding=require"
            .formatted(URLEncoder.encode(PASSWORD, UTF_8), server.getPort(), file("server.crt"));

    assertEncrypted(Warehouse.configure(Map.of("url", url)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"client.key", "client.p12"})
  void aClientCertificateLogsIn(String key) throws SQLException {
    assertEncrypted(
        member(
            Map.of(
                "user", "holder",
                "ssl_root_cert", file("server.crt"),
                "ssl_cert", file("client.crt"),
                "ssl_key", file(key),
                "ssl_password", "changeit")));
  }

  @Test
  void aServerThatCannotBeVerifiedIsRefused() {
    for (Map<String, String> settings :
        List.of(
            Map.of("ssl_root_cert", file("client.crt")),
            Map.of("ssl_root_cert", file("client.crt"), "ssl_mode", "require"),
            Map.of("ssl_root_cert", file("missing.crt")),
            Map.of("ssl_root_cert", file("server.crt"), "host", "127.0.0.1"),
            Map.of("ssl_mode", "verify-full"))) {
      assertThat(FailuresTest.failureOf(member(settings), ""))
          .startsWith("TLS with PostgreSQL")
          .doesNotContain("Exception");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing.key", "hba.conf", "client.p12"})
  void aClientKeyThatCannotBeReadIsExplained(String key) {
    Source source =
        member(Map.of("user", "holder", "ssl_cert", file("client.crt"), "ssl_key", file(key)));

    assertThat(FailuresTest.failureOf(source, "")).startsWith("TLS with").contains("ssl_key");
  }

  @Test
  void aRefusedLoginSaysWhyWithoutThePassword() {
    assertThat(FailuresTest.failureOf(member(Map.of("password", "hunter2")), ""))
        .contains("refused the password of user member")
        .doesNotContain("hunter2");
    assertThat(FailuresTest.failureOf(member(Map.of("password", "")), ""))
        .contains("wants a password");
    assertThat(FailuresTest.failureOf(member(Map.of("ssl_mode", "disable")), ""))
        .contains("no encryption", "ssl_mode");
  }

  private static void assertEncrypted(Source source) throws SQLException {
    try (Session session = source.open()) {
      assertThat(
              Warehouse.texts(session, "select ssl from pg_stat_ssl where pid = pg_backend_pid()"))
          .containsExactly("t");
    }
  }

  private static Source member(Map<String, String> overrides) {
    Map<String, Object> values = new HashMap<>();
    values.put("url", "postgres://:" + server.getPort() + "/postgres");
    values.put("host", "localhost");
    values.put("user", "member");
    values.put("password", PASSWORD);
    values.putAll(overrides);
    return Warehouse.configure(values);
  }

  private static String file(String name) {
    return folder.resolve(name).toString();
  }

  private static void certificate(String name, String subject) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    List<String> command = new ArrayList<>(List.of(keytool, "-keystore", file(name + ".p12")));
    command.addAll(
        List.of("-genkeypair -keyalg RSA -alias user -storepass changeit -dname".split(" ")));
    command.add("CN=" + subject);
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    char[] password = "changeit".toCharArray();
    KeyStore store = KeyStore.getInstance(folder.resolve(name + ".p12").toFile(), password);
    pem(name + ".crt", "CERTIFICATE", store.getCertificate("user").getEncoded());
    pem(name + ".key", "PRIVATE KEY", store.getKey("user", password).getEncoded());
  }

  private static void pem(String name, String label, byte[] content) throws IOException {
    String text =
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content));
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve(name), text),
        PosixFilePermissions.fromString("rw-------"));
  }
}
