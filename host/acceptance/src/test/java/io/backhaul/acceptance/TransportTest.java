package io.backhaul.acceptance;

import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.spi.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class TransportTest {
  private static final String PASSWORD = "only-for-this-test";

  @TempDir static Path keys;

  private final Rig rig = new Rig().withCustomers(2);
  private WireMockServer service;

  @BeforeAll
  static void issueACertificateFromAPrivateAuthority() throws Exception {
    keytool("-genkeypair -alias ca -keyalg EC -dname CN=Authority -ext bc:c");
    keytool("-genkeypair -alias api -keyalg EC -dname CN=api -signer ca -ext san=ip:127.0.0.1");
    keytool("-exportcert -alias ca -rfc -file ca.pem");
    keytool("-delete -alias ca");
  }

  @AfterEach
  void close() throws IOException {
    if (service != null) {
      service.stop();
    }
    rig.close();
  }

  @Test
  void gzipCompressesTheBody() {
    serve(options().dynamicPort());
    rig.define("gzip: true\nbase_url: http://127.0.0.1:" + service.port(), TABLE + batchesOf(2));

    assertThat(rig.run().passed()).isTrue();

    var request = service.getAllServeEvents().get(0).getRequest();
    assertThat(request.getHeader("Content-Encoding")).isEqualTo("gzip");
    assertThat(Json.parse(request.getBody()).asJsonArray()).hasSize(2);
    assertThat(Integer.parseInt(request.getHeader("Content-Length")))
        .isLessThan(request.getBody().length);
  }

  @Test
  void aPrivateAuthorityIsTrustedOnlyOnceItIsNamed() throws IOException {
    String address = "base_url: https://127.0.0.1:" + serveTls();
    rig.define(address, TABLE + ONE_BY_ONE);

    Run untrusted = rig.run();

    assertThat(untrusted.status()).isEqualTo(Status.FAILED);
    assertThat(untrusted.error().orElseThrow()).contains("TLS", "ca_certificate");
    assertThat(service.getAllServeEvents()).isEmpty();
    rig.define(address + authority(), TABLE + ONE_BY_ONE);
    assertThat(rig.run().counts().succeeded()).isEqualTo(2);
  }

  @Test
  void aTrustedCertificateMustStillNameTheHost() throws IOException {
    rig.define("base_url: https://localhost:" + serveTls() + authority(), TABLE + ONE_BY_ONE);

    assertThat(rig.run().error().orElseThrow()).contains("TLS", "localhost");
    assertThat(service.getAllServeEvents()).isEmpty();
  }

  @Test
  void theProxySettingsOfTheJvmApply() throws IOException {
    rig.define("base_url: http://crm.test", TABLE + batchesOf(2));
    Path hosts = Files.writeString(rig.folder.resolve("hosts"), "127.0.0.1 localhost\n");
    String options =
        "-Djdk.net.hosts.file=%s -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=%d"
            .formatted(hosts, URI.create(rig.api.url()).getPort());

    Rig.Output output = rig.launch(Map.of("JAVA_OPTS", options), "run", Rig.ID).finish();

    assertThat(output.code()).as(output.err()).isZero();
    assertThat(rig.api.requests())
        .extracting(Request::path)
        .containsExactly("http://crm.test/upsert");
  }

  private int serveTls() {
    serve(
        options()
            .httpDisabled(true)
            .dynamicHttpsPort()
            .keystorePath(keys.resolve("keys.p12").toString())
            .keystoreType("PKCS12")
            .keystorePassword(PASSWORD)
            .keyManagerPassword(PASSWORD));
    return service.httpsPort();
  }

  private void serve(WireMockConfiguration configuration) {
    service = new WireMockServer(configuration.bindAddress("127.0.0.1"));
    service.start();
    service.addStubMapping(post("/upsert").willReturn(ok()).build());
  }

  private static String authority() throws IOException {
    return "\nca_certificate: |\n" + Files.readString(keys.resolve("ca.pem")).indent(2);
  }

  private static void keytool(String arguments) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of((arguments + " -keystore keys.p12 -storepass " + PASSWORD).split(" ")));
    Process process =
        new ProcessBuilder(command).directory(keys.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
