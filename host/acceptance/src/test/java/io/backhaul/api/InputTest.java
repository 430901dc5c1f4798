package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.javalin.http.BadRequestResponse;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;

class InputTest {
  @Property(seed = "1", tries = 300)
  void anEncodedQueryValueReadsBackExactly(@ForAll @CharRange(from = 1, to = 0xD7FF) String value) {
    assertThat(Input.query("key=" + URLEncoder.encode(value, UTF_8)))
        .isEqualTo(Map.of("key", List.of(value)));
  }

  @Property(seed = "2", tries = 2000)
  void aBodyIsReadOrRefusedAsABadRequest(@ForAll("bodies") String body) {
    Throwable thrown =
        catchThrowable(
            () ->
                Input.record(Input.object(body.getBytes(UTF_8)), AccessRoutes.TokenRequest.class));

    assertThat(thrown == null || thrown instanceof BadRequestResponse).as("%s", thrown).isTrue();
  }

  @Provide
  Arbitrary<String> bodies() {
    Arbitrary<String> values =
        Arbitraries.of(
            "null",
            "1",
            "true",
            "\"a\"",
            "\"Admin\"",
            "\" admin\"",
            "[]",
            "[\"a\"]",
            "[null]",
            "[[]]",
            "{}",
            "",
            "\"");
    return values
        .list()
        .ofSize(4)
        .map(
            it ->
                "{\"name\":%s,\"role\":%s,\"sources\":%s,\"connections\":%s}"
                    .formatted(it.toArray()));
  }
}
