package io.backhaul.plugins.crm.salesforce;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The files of Bulk API 2.0. */
final class Csv {
  /** An empty cell leaves its field alone. */
  private static final String NULL = "#N/A";

  private static final int MOST_CELL_CHARACTERS = 131_000;
  private static final int MOST_LINE_CHARACTERS = 390_000;

  /** Spaces count, so the format must not trim them. */
  private static final CSVFormat FORMAT =
      CSVFormat.RFC4180.builder().setRecordSeparator('\n').setIgnoreEmptyLines(true).get();

  private Csv() {}

  /** Whether a line can say just this. None can hold the text that stands for null. */
  static boolean carries(Collection<JsonValue> values) {
    long characters = 0;
    for (JsonValue value : values) {
      String text = Json.text(value);
      if (text.strip().equalsIgnoreCase(NULL) || text.length() > MOST_CELL_CHARACTERS) {
        return false;
      }
      characters += text.length() + NULL.length();
    }
    return characters <= MOST_LINE_CHARACTERS;
  }

  /** Goes through the rows twice, so that only one of them need be in memory. */
  static byte[] write(Supplier<Stream<Map<String, JsonValue>>> rows) {
    List<String> header = rows.get().flatMap(it -> it.keySet().stream()).distinct().toList();
    StringBuilder csv = new StringBuilder();
    print(header.stream(), csv);
    rows.get().forEach(row -> print(header.stream().map(name -> cell(row, name)), csv));
    return csv.toString().getBytes(UTF_8);
  }

  /**
   * Gives each whole line of a file, by header names in any letter case. It ends quietly where the
   * file is cut off or broken, since a row that has no result is sent again.
   */
  static void read(Response file, Consumer<CSVRecord> lines) {
    byte[] body = file.body();
    int length = body.length;
    while (file.truncated() && length > 0 && body[length - 1] != '\n') {
      length--;
    }
    int start = length >= 3 && body[0] == (byte) 0xEF ? 3 : 0;
    var text = new InputStreamReader(new ByteArrayInputStream(body, start, length - start), UTF_8);
    CSVFormat named =
        FORMAT
            .builder()
            .setHeader()
            .setIgnoreHeaderCase(true)
            .setAllowMissingColumnNames(true)
            .get();
    try (CSVParser parser = named.parse(text)) {
      parser.stream().filter(CSVRecord::isConsistent).forEach(lines);
    } catch (IOException | UncheckedIOException broken) {
      // What came before it stands.
    }
  }

  /** A file of this line alone, without the columns that it leaves empty. */
  static byte[] excerpt(CSVRecord line) {
    StringBuilder csv = new StringBuilder();
    List<String> names = line.getParser().getHeaderNames();
    int[] filled = IntStream.range(0, names.size()).filter(at -> !line.get(at).isEmpty()).toArray();
    print(IntStream.of(filled).mapToObj(names::get), csv);
    print(IntStream.of(filled).mapToObj(line::get), csv);
    return csv.toString().getBytes(UTF_8);
  }

  private static String cell(Map<String, JsonValue> row, String name) {
    JsonValue value = row.get(name);
    if (value == null) {
      return "";
    }
    return JsonValue.NULL.equals(value) ? NULL : Json.text(value);
  }

  private static void print(Stream<String> cells, StringBuilder csv) {
    try {
      FORMAT.printRecord(csv, cells.toArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
