package io.backhaul.fakes.salesforce;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/** CSV as Bulk API 2.0 has it. The libraries forgive what it does not, such as a stray space. */
final class StrictCsv {
  private StrictCsv() {}

  static List<List<String>> read(String text, String lineEnding) {
    List<List<String>> lines = new ArrayList<>();
    List<String> line = new ArrayList<>();
    int at = 0;
    while (at < text.length() || !line.isEmpty()) {
      int from = at;
      if (text.startsWith("\"", at)) {
        while (text.startsWith("\"", at)) {
          at = text.indexOf('"', at + 1) + 1;
          require(at > 0, "a quote is not closed");
        }
        line.add(text.substring(from + 1, at - 1).replace("\"\"", "\""));
      } else {
        while (at < text.length() && ",\"\r\n".indexOf(text.charAt(at)) < 0) {
          at++;
        }
        line.add(text.substring(from, at));
      }
      require(at - from <= 131_072, "a field is too long");
      if (text.startsWith(",", at)) {
        at++;
      } else {
        require(
            at == text.length() || text.startsWith(lineEnding, at),
            "a stray quote, or a line ending that is not the job's");
        at += lineEnding.length();
        require(lines.isEmpty() || line.size() == lines.get(0).size(), "wrong number of columns");
        lines.add(line);
        line = new ArrayList<>();
      }
    }
    return lines;
  }

  static String line(List<String> cells) {
    return cells.stream().map(it -> '"' + it.replace("\"", "\"\"") + '"').collect(joining(","));
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new Fault("InvalidBatch", "Failed to parse CSV: " + problem);
    }
  }
}
