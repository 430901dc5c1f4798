package io.backhaul.export;

import io.backhaul.warehouse.Payload;
import io.backhaul.warehouse.RunRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** One format of export. */
interface RowWriter {
  /** The rows that follow are this run's, and have these fields. */
  void begin(String runId, List<String> fields);

  void write(RunRows.Logged row, Payload values) throws IOException;

  /** Ends the export and flushes it, leaving the stream open. */
  void finish() throws IOException;

  default void accept(RunRows.Logged row, Payload values) {
    try {
      write(row, values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
