package io.backhaul.plugins.crm.hubspot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class AnswersTest {
  @Provide
  Arbitrary<String> errors() {
    Arbitrary<String> names =
        Arbitraries.of("errors", "message", "category", "code", "context", "policyName");
    return Arbitraries.recursive(
        () -> Arbitraries.of("null", "1", "\"\"", "\"DAILY\"", "\"READ_ONLY_VALUE\"", "[]"),
        inner ->
            Arbitraries.oneOf(
                inner.map("[%s]"::formatted),
                names
                    .flatMap(name -> inner.map(value -> "\"" + name + "\":" + value))
                    .list()
                    .ofMaxSize(3)
                    .map(members -> "{" + String.join(",", members) + "}")),
        0,
        3);
  }

  @Provide
  Arbitrary<Integer> statuses() {
    return Arbitraries.of(400, 403, 404, 409, 423, 429, 477, 500);
  }

  @Provide
  Arbitrary<String> numbers() {
    return Arbitraries.strings().withChars("019 -.e").ofMaxLength(22);
  }

  @Property(seed = "1", tries = 300)
  void anErrorOfAnyShapeIsExplained(@ForAll("statuses") int status, @ForAll("errors") String body) {
    Response answer = new Response(status, Map.of(), body.getBytes(UTF_8), false, Duration.ZERO);

    assertThatThrownBy(() -> Answers.read(answer))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining("HubSpot");
  }

  @Property(seed = "2", tries = 300)
  void noRateHeaderSpacesCallsByMoreThanAMinute(
      @ForAll("numbers") String most, @ForAll("numbers") String window) {
    Map<String, String> headers =
        Map.of(
            "x-hubspot-ratelimit-max", most, "x-hubspot-ratelimit-interval-milliseconds", window);
    Response answer = new Response(200, headers, new byte[0], false, Duration.ZERO);

    assertThat(RateLimits.interval(answer).orElse(Duration.ZERO))
        .isBetween(Duration.ZERO, Duration.ofMinutes(1));
  }
}
