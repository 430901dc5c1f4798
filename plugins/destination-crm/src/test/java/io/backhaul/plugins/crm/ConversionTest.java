package io.backhaul.plugins.crm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.plugins.crm.Field.Kind;
import io.backhaul.spi.Json;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.Scale;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TEXT | 1.50 | \"1.50\"",
        "TEXT | {\"a\":1} | \"{\\\"a\\\":1}\"",
        "NUMBER | \" +1e3 \" | 1000",
        "NUMBER | \" \" | null",
        "BOOLEAN | 0 | false",
        "BOOLEAN | \"Yes\" | true",
        "DATE | \"2027-01-31T23:00:00-05:00\" | \"2027-01-31\"",
        "INSTANT | \"2027-01-31\" | \"2027-01-31T00:00:00Z\"",
        "INSTANT | \"2027-01-31 09:30:00+02\" | \"2027-01-31T07:30:00Z\"",
        "CHOICE | \"gold TIER\" | \"g\"",
        "CHOICE | \"newer\" | \"newer\"",
        "CHOICES | \";G; Gold tier ;x\" | \"g;x\"",
        "CHOICES | [] | null"
      })
  void aValueBecomesWhatItsFieldTakes(Kind kind, String given, String expected) {
    assertThat(Json.write(convert(kind, Json.parse(given)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NUMBER | \"1,5\"",
        "NUMBER | \"1e999999999\"",
        "BOOLEAN | 2",
        "DATE | \"2027-02-30\"",
        "DATE | \"01/02/2027\"",
        "INSTANT | 1700000000",
        "CHOICE | [\"g\"]",
        "CHOICES | [\"a;b\"]"
      })
  void aValueThatWouldBeAGuessIsUnfit(Kind kind, String given) {
    assertThatThrownBy(() -> convert(kind, Json.parse(given)))
        .isInstanceOf(UnfitValueException.class)
        .hasMessageStartingWith("The field f takes");
  }

  @Property(seed = "1", tries = 200)
  void aNumberKeepsItsValueAndHasNoExponent(@ForAll @Scale(12) BigDecimal number) {
    String sent = Json.text(convert(Kind.NUMBER, Json.PROVIDER.createValue(number.toString())));

    assertThat(sent).isEqualTo(number.toPlainString());
  }

  @Property(seed = "1", tries = 200)
  void anInstantIsTheSameInAnyOffset(
      @ForAll @LongRange(max = 9_000_000_000_000L) long millis,
      @ForAll @IntRange(min = -48, max = 56) int quarters) {
    Instant instant = Instant.ofEpochMilli(millis);
    String given = instant.atOffset(ZoneOffset.ofTotalSeconds(quarters * 900)).toString();

    assertThat(Json.text(convert(Kind.INSTANT, Json.PROVIDER.createValue(given))))
        .isEqualTo(instant.toString());
  }

  @Property(seed = "1", tries = 500)
  void anyTextIsUnfitOrConvertsToWhatConvertsToItself(
      @ForAll Kind kind,
      @ForAll @NumericChars @Chars({'-', '+', '.', 'e', 'T', ':', ';', ' '}) @StringLength(max = 12)
          String text) {
    JsonValue once;
    try {
      once = convert(kind, Json.PROVIDER.createValue(text));
    } catch (UnfitValueException unfit) {
      assertThat(unfit).hasMessageContaining(text.strip());
      return;
    }
    assertThat(convert(kind, once)).isEqualTo(once);
  }

  private static JsonValue convert(Kind kind, JsonValue value) {
    return Conversion.convert(
        "f", new Field("f", "F", "", kind, Set.of(), Map.of("g", "Gold tier")), value);
  }
}
