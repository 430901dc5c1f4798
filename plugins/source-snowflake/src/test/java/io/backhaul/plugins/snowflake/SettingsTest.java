package io.backhaul.plugins.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Json;
import io.backhaul.spi.Settings;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.snowflake.client.internal.jdbc.SnowflakeConnectString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class SettingsTest {
  @ParameterizedTest
  @CsvSource({
    "myorg-sales, myorg-sales",
    "' xy123.eu-west-1.aws ', xy123.eu-west-1.aws",
    "https://myorg-sales.snowflakecomputing.com/, myorg-sales"
  })
  void anAccountGivesItsAddress(String account, String host) {
    assertThat(login(Map.of("account", account)).server())
        .isEqualTo(host + ".snowflakecomputing.com");
  }

  @Test
  void theDriverReadsEveryLoginAsQuiet() {
    Login login = login(Map.of("properties", Map.of("client_prefetch_threads", "4")));
    Properties properties = new Properties();
    properties.putAll(login.properties());

    assertThat(
            SnowflakeConnectString.parse("jdbc:snowflake://" + login.server(), properties)
                .getParameters())
        .containsEntry("DISABLEPLATFORMDETECTION", "true")
        .containsEntry("CLIENT_TELEMETRY_ENABLED", "false")
        .containsEntry("CLIENT_PREFETCH_THREADS", "4");
  }

  @ParameterizedTest
  @CsvSource({
    "disablePlatformDetection, false",
    "DISABLEPLATFORMDETECTION, no",
    "client_telemetry_enabled, true",
    "Autocommit, false",
    "query_tag, mine"
  })
  void neitherPropertiesNorTheUrlUndoWhatBackhaulSets(String name, String value) {
    String url = "jdbc:snowflake://a.example.com/?%s=%s".formatted(name, value);
    for (Map<String, ?> extra :
        List.of(Map.of("url", url), Map.of("properties", Map.of(name, value)))) {
      assertThatThrownBy(() -> login(extra))
          .hasMessageContaining("sets " + name + ", which Backhaul sets itself");
    }
  }

  @Test
  void aUrlsParametersLeaveItSoThatNoMessageCanQuoteThem() {
    Login login =
        login(
            Map.of(
                "url",
                "jdbc:snowflake://a.example.com:8443/?warehouse=a%26b&db=analytics&passcode=hush"));

    assertThat(login.server()).isEqualTo("a.example.com:8443");
    assertThat(login.properties()).containsEntry("WAREHOUSE", "a&b").doesNotContainKey("DB");
    assertThat(login.toString()).doesNotContain("hush");
  }

  @ParameterizedTest
  @CsvSource({
    "account, evil.example.com/x?, expected an identifier",
    "user, ' ', is required",
    "token, hush, exactly one",
    "private_key, hush, expected a PEM",
    "url, postgres://hush@host, expected a URL",
    "url, jdbc:snowflake://a.example.com/?password=hush, a second value",
    "url, jdbc:snowflake://a.example.com/?passcode=hush%, percent-encoded",
    "state_schema, a b, expected letters",
    "lease_timeout, 1s, at least 3s"
  })
  void aMistakeIsNamedWithoutItsValue(String key, String value, String message) {
    assertThatThrownBy(() -> login(Map.of(key, value)))
        .isInstanceOf(InvalidSettingsException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hush");
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.strings().withChars("a2 &=?/%+#@:\né").ofMaxLength(8);
  }

  @Property(seed = "1", tries = 200)
  void aUrlsParameterSurvivesPercentEncoding(@ForAll("awkward") String value) {
    String url = "jdbc:snowflake://a.example.com/?passcode=" + URLEncoder.encode(value, UTF_8);

    assertThat(login(Map.of("url", url)).properties()).containsEntry("PASSCODE", value);
  }

  @Property(seed = "2", tries = 300)
  void aSecretThatWasNotEncodedIsNeverShown(@ForAll("awkward") String noise) {
    String url = "jdbc:snowflake://a.example.com/?passcode=hush" + noise + "hush";
    String shown;
    try {
      shown = login(Map.of("url", url)).toString();
    } catch (InvalidSettingsException refused) {
      shown = String.valueOf(refused.getMessage());
    }

    assertThat(shown).doesNotContain("hush");
  }

  private static Login login(Map<String, ?> changes) {
    Map<String, Object> values =
        new HashMap<>(
            Map.of("account", "org-one", "user", "sync", "database", "analytics", "password", "p"));
    values.putAll(changes);
    SnowflakeSourceType type = new SnowflakeSourceType();
    Settings settings =
        new Settings(type.settings(), Json.PROVIDER.createObjectBuilder(values).build());
    return ((SnowflakeSource) type.configure(settings)).login();
  }
}
