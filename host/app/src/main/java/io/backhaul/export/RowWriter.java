package io.backhaul.export;

import io.backhaul.warehouse.Payload;
import io.backhaul.warehouse.RunRows;
import java.io.IOException;
import java.io.UncheckedIOException;

/** One format of export. */
interface RowWriter {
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
