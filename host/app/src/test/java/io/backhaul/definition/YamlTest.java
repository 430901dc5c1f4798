package io.backhaul.definition;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.Json;
import io.backhaul.spi.Setting;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class YamlTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "SHAPE", "a\nb: {c: [1]}",
          "NESTED", "${SHAPE} $1 \\",
          "PORT", "5432",
          "DAMAGED", "t\uFFFDk",
          "LARGE", "x".repeat(1 << 20));

  private static String read(String yaml) {
    return read(problems -> new YamlText(yaml, problems));
  }

  private static String read(Path file) {
    return read(problems -> YamlText.of(file, problems));
  }

  /** The value of the key v, as JSON. */
  private static String read(Function<Problems, YamlText> text) {
    Problems problems = new Problems(Optional.of("f.yaml"));
    Place root =
        new Place(problems, "", YamlReader.read(text.apply(problems), ENVIRONMENT, problems));
    JsonObject values =
        Validator.check(
            root.keeping("v"::equals), List.of(Setting.of("v", Setting.Plain.JSON, "")), key -> {});
    problems.throwIfAny();
    return Json.write(values.getOrDefault("v", JsonValue.NULL));
  }

  @Test
  void numbersKeepTheirDigitsAndLookalikesStayText() {
    assertThat(
            read("v: [0.00000001, 1.50, 1e3, 9007199254740993, 007, +15550100, no, '1', True, ~]"))
        .isEqualTo(
            "[0.00000001,1.50,1e3,9007199254740993,\"007\",\"+15550100\",\"no\",\"1\",true,null]");
  }

  @Test
  void aVariableIsTextThatCannotChangeTheStructureOrExpandAgain() {
    assertThat(read("v:\n- ${SHAPE}\n- ${NESTED}\n- ${PORT}\n- $${PORT} $5 $$"))
        .isEqualTo("[\"a\\nb: {c: [1]}\",\"${SHAPE} $1 \\\\\",\"5432\",\"${PORT} $5 $$\"]");
  }

  @Test
  void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() {
    assertThat(read("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nv: {x: 0, <<: [*a, *b], z: *a}"))
        .isEqualTo("{\"x\":0,\"y\":1,\"z\":{\"x\":1,\"y\":1}}");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of("a: 1\nv: ${UNSET}", "f.yaml:2: v: The environment variable UNSET is not set"),
        Arguments.of("v: ${DAMAGED}", "LC_ALL=C.UTF-8"),
        Arguments.of("v: a${hunter2", "write $${ instead"),
        Arguments.of("v:\n  a: 1\n  a: 2", "f.yaml:3: v.a: This key is also on line 2"),
        Arguments.of("v: {{ key }}", "Put quotes around"),
        Arguments.of("v: {{ key }}/x", "Put quotes around"),
        Arguments.of("v: {path: /a/{{ key }}}", "Put quotes around"),
        Arguments.of("v: {token: ${PORT}}", "Put quotes around"),
        Arguments.of("v:\n\ta: hunter2", "Line 2 has a tab"),
        Arguments.of("v:\n  a:\u00a0hunter2\n  b: 1", "Line 2 has a no-break space"),
        Arguments.of("```yaml\nv: 1\n```", "Markdown"),
        Arguments.of("v: \"hunter2\nw: 1", "quoted scalar from line 1"),
        Arguments.of("v: \"\\hunter2\"", "f.yaml:1: This is not valid YAML"),
        Arguments.of("v: @hunter2", "f.yaml:1: This is not valid YAML"),
        Arguments.of("v: *hunter2", "Quote a value that starts with *"),
        Arguments.of("v: !hunter2", "Quote a value that starts with !"),
        Arguments.of("v: !hunter2!x y", "f.yaml:1: This is not valid YAML"),
        Arguments.of("v: {token:hunter2}", "a space after each colon"),
        Arguments.of("v: {token: ab,hunter2}", "holds a comma"),
        Arguments.of("v: &a [*a]", "No earlier &anchor"),
        Arguments.of("v: {<<: hunter2}", "to merge"),
        Arguments.of(
            "a: 1\nv: hunter2\u0007", "f.yaml:2: YAML does not allow the character U+0007"),
        Arguments.of("v: 1\n---\nv: 2", "f.yaml:3: Expected one YAML document"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeNamesItsCauseAndNeverTheValue(String yaml, String expected) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void inputBeyondALimitIsRefused() {
    StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
    StringBuilder tower = new StringBuilder("a0: &a0 x\n");
    for (int i = 1; i < 60; i++) {
      laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
      tower.append("a%d: &a%d [*a%d]\n".formatted(i, i, i - 1));
    }

    assertThatThrownBy(() -> read(laughs.toString())).hasMessageContaining("250,000 values");
    assertThatThrownBy(() -> read(tower.toString())).hasMessageContaining("50 levels");
    assertThatThrownBy(() -> read("v: " + "[".repeat(100_000))).hasMessageContaining("50 levels");
    assertThatThrownBy(() -> read("v: " + "${LARGE}".repeat(9999))).hasMessageContaining("8 MB");
    assertThatThrownBy(() -> read("v: 1\n".repeat(9999))).hasMessageEndingWith("500 mistakes.");
  }

  @Test
  void aFileIsReadUpToFourMegabytes(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("f.yaml");
    String value = "x".repeat(YamlText.MAX_BYTES - 3);

    assertThat(read(Files.writeString(file, "v: " + value))).hasSize(value.length() + 2);
    assertThatThrownBy(() -> read(Files.writeString(file, "v: x" + value)))
        .hasMessageContaining("larger than 4 MB");
  }

  @Test
  void aFileSavedOnWindowsReadsTheSameOrNamesItsEncoding(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("f.yaml");
    String yaml = "v: |\r\n  Zoë\r\n  b\r\n";

    assertThat(read(Files.writeString(file, "\uFEFF" + yaml, UTF_8))).isEqualTo("\"Zoë\\nb\\n\"");
    assertThat(read(Files.writeString(file, "\uFEFF" + yaml, UTF_16LE)))
        .isEqualTo("\"Zoë\\nb\\n\"");
    assertThatThrownBy(() -> read(Files.writeString(file, yaml, ISO_8859_1)))
        .hasMessageContaining("Save it as UTF-8");
  }

  @Property(seed = "11", tries = 2000)
  void whatIsWrittenReadsBackExactly(@ForAll("values") JsonValue value) {
    assertThat(read(YamlWriter.write(Json.object().add("v", value).build())))
        .isEqualTo(Json.write(value));
  }

  @Property(seed = "12", tries = 3000)
  void anyTextIsReadOrExplainedWithoutRepeatingAValue(
      @ForAll("texts") String before, @ForAll("texts") String after) {
    try {
      assertThat(read("v: " + before + "hunter2" + after.replace(":", ""))).isNotEmpty();
    } catch (InvalidDefinitionException e) {
      assertThat(e.problems())
          .extracting(Problem::message)
          .noneMatch(it -> it.contains("hunter2") && !it.contains("variable"));
    }
  }

  @Provide
  Arbitrary<String> texts() {
    List<String> pieces =
        List.of(
            "a",
            "é",
            "😀",
            "1",
            "007",
            "1e3",
            "true",
            "null",
            "~",
            " ",
            "  ",
            "\n",
            "\r",
            "\t",
            "\u0085",
            "\u2028",
            "\u00a0",
            "\uFEFF",
            "\0",
            "$",
            "${",
            "${PORT}",
            "{{",
            "}",
            "[",
            "]",
            ":",
            ": ",
            "#",
            " #",
            "-",
            "- ",
            "---",
            "...",
            "?",
            ",",
            "'",
            "\"",
            "\\",
            "\\U",
            "*",
            "&",
            "!",
            "%",
            "|",
            ">",
            "<<",
            "long".repeat(300));
    return Arbitraries.of(pieces).list().ofMaxSize(6).map(parts -> String.join("", parts));
  }

  @Provide
  Arbitrary<JsonValue> values() {
    Arbitrary<JsonValue> scalars =
        Arbitraries.oneOf(
            texts().map(Json.PROVIDER::createValue),
            Arbitraries.of("null", "true", "-0", "1.50", "0.00000001", "1E+400").map(Json::parse));
    return Arbitraries.recursive(
        () -> scalars,
        inner ->
            Arbitraries.oneOf(
                inner.list().ofMaxSize(3).map(it -> Json.PROVIDER.createArrayBuilder(it).build()),
                Arbitraries.maps(texts(), inner)
                    .ofMaxSize(3)
                    .map(it -> Json.PROVIDER.createObjectBuilder(it).build())),
        0,
        3);
  }
}
