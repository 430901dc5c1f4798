package io.backhaul.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.opencsv.CSVWriter;
import com.opencsv.ICSVWriter;
import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.backhaul.warehouse.Payload;
import io.backhaul.warehouse.RowResult;
import io.backhaul.warehouse.RunRows;
import jakarta.json.JsonString;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180, with every value quoted, so that only NULL is an empty cell. */
final class CsvRows implements RowWriter {
  private static final List<String> OWN =
      List.of("primary_key", "operation", "status", "error_code", "error_origin", "error_reason");
  private static final String RUN = "sync_run_id";
  private static final String VALUE = "row.";
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-[0-9]+(\\.[0-9]+)?");

  private final ICSVWriter csv;
  private final boolean raw;
  private final @Nullable String[] cells;

  private final List<String> header = new ArrayList<>(OWN);
  private int[] columnOfField = new int[0];

  CsvRows(OutputStream out, List<String> fields, boolean nameRuns, boolean raw) {
    this.raw = raw;
    if (nameRuns) {
      header.add(RUN);
    }
    fields.forEach(field -> header.add(VALUE + field));
    csv = new CSVWriter(new OutputStreamWriter(out, UTF_8));
    csv.writeNext(header.toArray(String[]::new), false);
    cells = new String[header.size()];
  }

  @Override
  public void begin(String runId, List<String> fields) {
    for (int column = 0; column < cells.length; column++) {
      cells[column] = header.get(column).equals(RUN) ? runId : null;
    }
    columnOfField = fields.stream().mapToInt(field -> header.indexOf(VALUE + field)).toArray();
  }

  @Override
  public void write(RunRows.Logged row, Payload values) throws IOException {
    RowResult result = row.result();
    // A key's text does not say whether it was a number, and one that reads as a number is
    // harmless.
    cells[0] = row.key().map(key -> negativeNumber(key) ? key : guard(key)).orElse(null);
    cells[1] = result.operation().word();
    cells[2] = Records.word(result.status());
    cells[3] = guard(result.errorCode());
    cells[4] = result.errorOrigin().orElse(null);
    cells[5] = guard(result.errorReason());
    for (int field = 0; field < columnOfField.length; field++) {
      cells[columnOfField[field]] = cell(values.json(), values.start(field), values.end(field));
    }
    csv.writeNext(cells, true);
    if (csv.getException() != null) {
      throw csv.getException();
    }
  }

  @Override
  public void finish() throws IOException {
    csv.flush();
  }

  private @Nullable String cell(byte[] json, int start, int end) {
    if (start == end || json[start] == 'n') {
      return null;
    }
    if (json[start] != '"') {
      return new String(json, start, end - start, UTF_8);
    }
    String text = new String(json, start + 1, end - start - 2, UTF_8);
    return guard(
        text.indexOf('\\') < 0 ? text : ((JsonString) Json.parse('"' + text + '"')).getString());
  }

  private @Nullable String guard(Optional<String> text) {
    return text.map(this::guard).orElse(null);
  }

  /** A spreadsheet shows text after an apostrophe rather than running it. */
  private String guard(String text) {
    return raw || text.isEmpty() || "=+-@\t\r\n".indexOf(text.charAt(0)) < 0 ? text : "'" + text;
  }

  private static boolean negativeNumber(String text) {
    return text.startsWith("-") && NEGATIVE_NUMBER.matcher(text).matches();
  }
}
