package io.backhaul.plugins.crm.salesforce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CsvTest {
  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.strings()
        .withChars("a ,\"\r\n\\#é")
        .ofMaxLength(8)
        .list()
        .ofMinSize(1)
        .ofMaxSize(6);
  }

  @Property(seed = "7", tries = 300)
  void whatIsWrittenReadsBackTheSame(@ForAll("texts") List<String> texts) {
    assertThat(read(file(texts), false)).isEqualTo(texts);
  }

  @Property(seed = "7", tries = 100)
  void aFileThatIsCutOffGivesOnlyItsWholeLines(@ForAll("texts") List<String> texts) {
    byte[] file = file(texts);
    for (int length = 0; length < file.length; length++) {
      List<String> read = read(Arrays.copyOf(file, length), true);
      assertThat(read).hasSizeLessThan(texts.size()).isEqualTo(texts.subList(0, read.size()));
    }
  }

  @Property(seed = "7", tries = 300)
  void whateverFollowsALineLeavesItStanding(@ForAll("texts") List<String> noise) {
    assertThat(read(("Id,Text\n1,first\n" + String.join("", noise)).getBytes(UTF_8), false))
        .startsWith("first");
  }

  @Test
  void readsAFileWithAByteOrderMarkAndCarriageReturns() {
    assertThat(read("\uFEFF\"TEXT\",Id\r\n\"a\",1\r\n".getBytes(UTF_8), false))
        .containsExactly("a");
  }

  private static byte[] file(List<String> texts) {
    return Csv.write(
        () -> texts.stream().map(it -> Json.object().add("Id", 1).add("Text", it).build()));
  }

  private static List<String> read(byte[] file, boolean truncated) {
    List<String> texts = new ArrayList<>();
    Csv.read(
        new Response(200, Map.of(), file, truncated, Duration.ZERO),
        line -> texts.add(line.get("Text")));
    return texts;
  }
}
