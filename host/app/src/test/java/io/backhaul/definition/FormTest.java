package io.backhaul.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormTest {
  private static final List<Setting> DECLARED =
      List.of(
          Setting.text("host", "Where it is.").required().asAddress(),
          Setting.integer("port", 1, 65535, "").orElse(5432).asAddress(),
          Setting.secret("password", ""),
          Setting.flag("tls", false, ""),
          Setting.choice("mode", List.of("fast", "safe"), ""),
          Setting.duration("timeout", ""),
          Setting.of("scope", Setting.Plain.TEXTS, ""),
          Setting.of("headers", Setting.Plain.TEXT_MAP, ""),
          Setting.group(
              "auth", "", Setting.text("url", "").asAddress(), Setting.secret("token", "")));

  private static final String WITH_SECRETS =
      "{host: a, password: p, headers: {X-Api-Key: k, X-Team: data}, auth: {url: u, token: t}}";

  private final Problems problems = new Problems(Optional.of("f"));

  private Form form(String yaml, Optional<Document> stored) {
    Node node = YamlReader.read(new YamlText(yaml, problems), Map.of(), problems);
    return new Form(new Place(problems, "", node), DECLARED, stored);
  }

  private Form form(String yaml) {
    return form(yaml, Optional.empty());
  }

  private List<String> reported() {
    return problems.list().stream().map(Problem::toString).toList();
  }

  @Test
  void valuesTakeTheirDeclaredTypesAndTextKeepsItsSpelling() {
    Form form =
        form("{scope: 1.0, host: 1e3, port: ' 5432', password: 007, tls: Yes, mode: 'SAFE '}");

    assertThat(reported()).isEmpty();
    assertThat(Json.write(form.document().revealed()))
        .isEqualTo(
            "{\"host\":\"1e3\",\"port\":5432,\"password\":\"007\",\"tls\":true,\"mode\":\"safe\","
                + "\"scope\":[\"1.0\"],\"enabled\":true}");
  }

  @Test
  void everyMistakeIsListedWithItsLineKeyAndExpectation() {
    form(
        """
        hots: a
        port: 70000
        password: [hunter2]
        tls: maybe
        mode: hunter2
        timeout: 30
        headers: hunter2
        auth:
          Token: hunter2
          unrelated: 1
        """);

    assertThat(reported())
        .containsExactly(
            "f:1: hots: Unknown key. Did you mean 'host'?",
            "f:1: host: This key is required, with a value. Where it is.",
            "f:2: port: Expected a whole number from 1 to 65535.",
            "f:3: password: Expected text. Put quotes around it if it is empty or starts with a bracket.",
            "f:4: tls: Expected true or false.",
            "f:5: mode: Expected one of: fast, safe.",
            "f:6: timeout: Expected a duration with its unit, such as 500ms, 30s, 10m, 24h or 7d.",
            "f:7: headers: Expected keys and values, each as 'key: value'.",
            "f:9: auth.Token: Unknown key. Did you mean 'token'?",
            "f:10: auth.unrelated: Unknown key. The nearest are: url, token.");
  }

  @Test
  void anUnsetVariableIsReportedOnceAndKeepsThePluginFromBeingCalled() {
    Optional<String> configured = form("host: ${HOST}").configure(DECLARED, it -> it.text("host"));

    assertThat(configured).isEmpty();
    assertThat(reported()).containsExactly("f:1: host: The environment variable HOST is not set.");
  }

  @Test
  void aPluginsMistakeIsPlacedOnTheLineOfItsKey() {
    form("host: a\nheaders:\n  a: 1\n  a.b: 2")
        .configure(
            DECLARED,
            settings -> {
              throw new InvalidSettingsException("headers.a.b", "is wrong");
            });

    assertThat(reported()).containsExactly("f:4: headers.a.b: is wrong");
  }

  @Test
  void secretsAndCredentialHeadersAreListedAndMasked() {
    Form form = form(WITH_SECRETS);

    assertThat(form.secrets()).extracting(Secret::reveal).containsExactly("p", "k", "t");
    assertThat(Json.write(form.document().masked()).replace(Secret.MASK, "#"))
        .isEqualTo(
            "{\"host\":\"a\",\"password\":\"#\",\"headers\":{\"X-Api-Key\":\"#\",\"X-Team\":\"data\"},"
                + "\"auth\":{\"url\":\"u\",\"token\":\"#\"},\"enabled\":true}");
  }

  @Test
  void aMaskKeepsItsSecretWhenOnlyADefaultAddressIsSpelledOut() {
    Optional<Document> stored = Optional.of(form(WITH_SECRETS).document());

    Form form =
        form("{host: a, port: 5432, password: '********', auth: {url: u, token: n}}", stored);

    assertThat(reported()).isEmpty();
    assertThat(form.secrets()).extracting(Secret::reveal).containsExactly("p", "n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{host: b, password: '********', auth: {url: u}}",
        "{host: a, port: 1, password: '********', auth: {url: u}}",
        "{host: a, auth: {url: v, token: '********'}}",
        "{host: a, headers: {X-Api-Key: '********'}}",
        "{host: a, headers: {X-Other-Key: '********'}, auth: {url: u}}"
      })
  void aMaskIsRefusedWhenAnAddressChangesOrNothingIsBehindIt(String yaml) {
    form(yaml, Optional.of(form(WITH_SECRETS).document()));

    assertThat(reported()).singleElement().asString().endsWith("Give the secret again.");
  }

  @Test
  void enabledKeepsItsStoredValueUntilItIsGiven() {
    Optional<Document> paused = Optional.of(form("{host: a, enabled: false}").document());

    assertThat(form("{host: b}", paused).enabled()).isFalse();
    assertThat(form("{host: b, enabled: true}", paused).enabled()).isTrue();
  }

  @Property(seed = "13", tries = 200)
  void aRateBecomesTheShortestIntervalThatNeverExceedsIt(
      @ForAll @IntRange(min = 1, max = 999_999_999) int requests,
      @ForAll @IntRange(min = 1, max = 999_999) int seconds) {
    Duration interval = DestinationKeys.requestInterval(requests + "/" + seconds + "s").get();

    assertThat(interval.multipliedBy(requests)).isGreaterThanOrEqualTo(Duration.ofSeconds(seconds));
    assertThat(interval.minusNanos(1).multipliedBy(requests))
        .isLessThan(Duration.ofSeconds(seconds));
  }

  @ParameterizedTest
  @ValueSource(strings = {"100", "0/s", "-1/s", "1.5/s", "100/0s", "100/", "100/week", "/s"})
  void whatIsNoRateIsRefused(String rate) {
    assertThat(DestinationKeys.requestInterval(rate)).isEmpty();
  }
}
