package io.backhaul.plugins.http;

import static io.backhaul.plugins.http.Given.holding;
import static io.backhaul.plugins.http.Given.mistakes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.InvalidSettingsException.Mistake;
import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.destination.Address;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Target;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TemplatePropertiesTest {
  private static final Target PATH =
      Given.target("{'upsert':{'path':'/p/{{ row.v }}/end?q={{ row.v }}'}}");
  private static final Target BODY =
      Given.target("{'upsert':{'body':{'whole':'{{ row.v }}','text':'<{{ row.v }}>'}}}");

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "{{",
            "}}",
            "{",
            "}",
            "{{key}}",
            "{{row.v}}",
            "key",
            ".",
            "..",
            "/",
            "\\",
            "?",
            "#",
            "%",
            "%2e",
            "&",
            "=",
            ";",
            "@",
            ":",
            "+",
            " ",
            "\"",
            "\r\n",
            "\0",
            "é",
            "😀",
            "a")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1")
  void aTemplateIsEitherRefusedOrLosesNoneOfItsText(@ForAll("awkward") String text) {
    Mistakes mistakes = new Mistakes();
    Template template = Template.parse(text, mistakes);
    try {
      mistakes.throwIfAny();
    } catch (InvalidSettingsException refused) {
      assertThat(text).contains("{{");
      return;
    }
    assertThat(template.literals()).noneMatch(literal -> literal.contains("{{"));
    assertThat(template.fill(placeholder -> "{{" + placeholder.name() + "}}"))
        .isEqualToIgnoringWhitespace(text);
  }

  @Property(seed = "2")
  void aValueStaysOneSegmentAndOneParameterUnlessItIsEmptyOrHasDots(
      @ForAll("awkward") String value) {
    List<Request> requests = PATH.preview(List.of(holding("1", value)), new Given.Run());
    if (requests.isEmpty()) {
      assertThat(value).matches("(?s)|.*\\..*");
      return;
    }
    URI url = requests.get(0).url();
    assertThat(url.toString()).matches("http://127\\.0\\.0\\.1/api/p/([\\w.~%-]+)/end\\?q=\\1");
    assertThat(url.getQuery()).isEqualTo("q=" + value);
    assertThat(List.of(url.getPath().split("[/\\\\]", -1))).doesNotContain(".", "..");
  }

  @Property(seed = "3")
  void aValueInABodyIsOnlyEverData(@ForAll("awkward") String value) {
    Request request = BODY.preview(List.of(holding("1", value)), new Given.Run()).get(0);

    assertThat(Json.parse(request.body()))
        .isEqualTo(Json.object().add("whole", value).add("text", "<" + value + ">").build());
  }

  @Property(seed = "4")
  void aTypedPathIsEitherRefusedOrStaysBelowTheBase(@ForAll("awkward") String path) {
    String settings =
        Json.write(Json.object().add("upsert", Json.object().add("path", path)).build());
    try {
      URI url =
          Given.target(settings).preview(List.of(holding("k", "v")), new Given.Run()).get(0).url();
      assertThat(url.normalize().toString()).matches("http://127\\.0\\.0\\.1/api([/?][^#]*)?");
    } catch (InvalidSettingsException refused) {
      assertThat(refused.mistakes()).extracting(Mistake::key).containsOnly("upsert.path");
    }
  }

  @Property(seed = "5")
  void normalisingAnAcceptedAddressAgainChangesNothing(@ForAll("awkward") String rest) {
    Mistakes mistakes = new Mistakes();
    Address address = Address.parse("http://h/" + rest, mistakes);
    Assume.that(catchThrowable(mistakes::throwIfAny) == null);

    assertThat(Address.parse(address.uri().toString(), mistakes)).isEqualTo(address);
  }

  @Property(seed = "6", tries = 300)
  void aValueInAFormIsOneParameter(@ForAll("awkward") String value) {
    String form = new String(Form.encode(Json.object().add("v", value).build()), UTF_8);

    assertThat(form).matches("v=[^&=]*");
    assertThat(URLDecoder.decode(form, UTF_8)).isEqualTo("v=" + value);
  }
}
