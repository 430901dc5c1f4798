package io.backhaul.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.backhaul.spi.source.JsonBuffer;
import io.backhaul.warehouse.Payload;
import io.backhaul.warehouse.RowResult;
import io.backhaul.warehouse.RunRows;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One array with a row on each line, so that an editor's search lands on a whole row. */
final class JsonRows implements RowWriter {
  private final OutputStream out;
  private final boolean nameRuns;
  private final JsonBuffer line = new JsonBuffer(Integer.MAX_VALUE);
  private @Nullable RowResult previous;
  private byte[] opening = new byte[0];
  private byte[] result = new byte[0];

  JsonRows(OutputStream out, boolean nameRuns) {
    this.out = out;
    this.nameRuns = nameRuns;
  }

  @Override
  public void begin(String runId, List<String> fields) {
    opening =
        ((nameRuns ? "{\"sync_run_id\":\"" + runId + "\"," : "{") + "\"primary_key\":")
            .getBytes(UTF_8);
  }

  @Override
  public void write(RunRows.Logged row, Payload values) throws IOException {
    line.truncate(0);
    line.raw(previous == null ? '[' : ',').raw('\n').raw(opening);
    row.key().ifPresentOrElse(line::string, () -> line.raw("null"));
    // Most rows fare like the one before.
    if (!row.result().equals(previous)) {
      previous = row.result();
      String object = Json.write(Records.toJson(row.result()));
      result = ("," + object.substring(1, object.length() - 1) + ",\"row\":").getBytes(UTF_8);
    }
    out.write(line.raw(result).toBytes());
    out.write(values.json());
    out.write('}');
  }

  @Override
  public void finish() throws IOException {
    out.write((previous == null ? "[\n]\n" : "\n]\n").getBytes(UTF_8));
    out.flush();
  }
}
