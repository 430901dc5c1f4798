package io.backhaul.plugins.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.Json;
import io.backhaul.spi.source.JsonBuffer;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** The texts that the plugin takes apart: queries, names, keys and variants. */
class TextsTest {
  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "'",
            "\"",
            "\\",
            ";",
            "(",
            ")",
            "--",
            "//",
            "/*",
            "*/",
            "$",
            "\n",
            " ",
            ".",
            "é",
            "NaN",
            "undefined")
        .list()
        .ofMaxSize(12)
        .map(parts -> "x" + String.join("", parts));
  }

  @Property(seed = "1", tries = 300)
  void nothingInAStringOrANameEndsAQuery(@ForAll("awkward") String text) {
    String query = "select %s as %s".formatted(Names.literal(text), Names.quoted(text));

    assertThat(QueryText.statement("\uFEFF" + query + " ;\r\n// done\n; /* ' */")).isEqualTo(query);
    assertThatThrownBy(() -> QueryText.statement(query + "; select 2"))
        .hasMessageContaining("second statement");
    assertThatThrownBy(() -> QueryText.statement(query + ") ->> select (2"))
        .hasMessageContaining("not open");
  }

  @Property(seed = "1", tries = 300)
  void aListedNameIsReadBackExactly(@ForAll("awkward") String name) {
    assertThat(Names.table(" sales . " + Names.typed(name)))
        .isEqualTo("\"SALES\"." + Names.quoted(name));
  }

  @Property(seed = "1", tries = 300)
  void aVariantsStringsAreLeftAloneAndItsUndefinedIsNull(@ForAll("awkward") String text) {
    String string = Json.write(Json.PROVIDER.createValue(text));
    JsonBuffer out = new JsonBuffer(1000);

    VariantText.write("[ " + string + ", undefined, 1.5e+00 ]", out);

    assertThat(new String(out.toBytes(), UTF_8)).isEqualTo("[" + string + ",null,1.5e+00]");
    assertThat(out.takeLacking()).isEmpty();
  }

  @Property(seed = "1", tries = 100)
  void aKeyIsTheSameHoweverItsLinesAreBroken(@ForAll("breaks") List<String> breaks) {
    String pasted =
        "-----BEGIN PRIVATE KEY-----%sMIIn%sr+/=%s-----END PRIVATE KEY-----"
            .formatted(breaks.get(0), breaks.get(1), breaks.get(2));

    assertThat(Base64.getDecoder().decode(PrivateKeys.forDriver(pasted).orElseThrow()))
        .asString(UTF_8)
        .isEqualTo("-----BEGIN PRIVATE KEY-----\nMIInr+/=\n-----END PRIVATE KEY-----\n");
  }

  @Provide
  Arbitrary<List<String>> breaks() {
    return Arbitraries.of("", " ", "\n", "\r\n", "\\n", "\\r\\n", "\n    ").list().ofSize(3);
  }

  @Test
  void aNumberThatJsonLacksInsideAVariantIsReported() {
    JsonBuffer out = new JsonBuffer(1000);

    VariantText.write("{\"a\":-Infinity}", out);

    assertThat(new String(out.toBytes(), UTF_8)).isEqualTo("{\"a\":\"-Infinity\"}");
    assertThat(out.takeLacking()).contains("-Infinity");
  }

  @Test
  void aMistakeInAQueryIsPlaced() {
    assertThat(QueryText.statement("select $$a;')$$, a$$b")).isEqualTo("select $$a;')$$, a$$b");
    assertThatThrownBy(() -> QueryText.statement("select 1,\n  'open"))
        .hasMessageContaining("line 2, column 3");
    assertThatThrownBy(() -> QueryText.statement("select (1"))
        .hasMessageContaining("opens a bracket at line 1, column 8");
  }

  @Test
  void aMegabyteOfEscapesNeedsNoStack() {
    String query = "select '" + "a\\'".repeat(350_000) + "'";

    assertThat(QueryText.statement(query)).hasSameSizeAs(query);
  }
}
