package io.backhaul.plugins.postgres;

import io.backhaul.spi.source.JsonBuffer;

/** Writes a value in PostgreSQL's binary format as JSON. */
interface Decoder {
  void write(byte[] data, int at, int length, JsonBuffer out);

  /** A negative length stands for NULL. */
  default void writeOrNull(byte[] data, int at, int length, JsonBuffer out) {
    if (length < 0) {
      out.raw('n').raw('u').raw('l').raw('l');
    } else {
      write(data, at, length, out);
    }
  }
}
