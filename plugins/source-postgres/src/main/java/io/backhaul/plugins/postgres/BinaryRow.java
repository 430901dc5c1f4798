package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.source.JsonBuffer;
import io.backhaul.spi.source.Row;
import java.util.List;

/** A view of one message of a binary COPY. The server sends each row as a message of its own. */
final class BinaryRow implements Row {
  private static final int HEADER_BYTES = 19;

  private final Decoder[] decoders;
  private final int[] starts;
  private final int[] lengths;
  private byte[] message = {};
  private int header = HEADER_BYTES;

  BinaryRow(List<String> types) {
    decoders = types.stream().map(StoredType::of).map(Decoders::of).toArray(Decoder[]::new);
    starts = new int[decoders.length];
    lengths = new int[decoders.length];
  }

  /** False for the message that ends the stream. */
  boolean moveTo(byte[] next) {
    message = next;
    int at = header;
    header = 0;
    int count = at == next.length ? -1 : BigEndian.int16(next, at);
    if (count < 0) {
      return false;
    }
    if (count != decoders.length) {
      throw new IllegalArgumentException(decoders.length + " types for " + count + " columns");
    }
    at += 2;
    for (int column = 0; column < count; column++) {
      int length = BigEndian.int32(next, at);
      starts[column] = at + 4;
      lengths[column] = length;
      at += 4 + Math.max(length, 0);
    }
    return true;
  }

  @Override
  public boolean isNull(int column) {
    return lengths[column] < 0;
  }

  @Override
  public long integer(int column) {
    return BigEndian.integer(message, starts[column], lengths[column]);
  }

  @Override
  public String text(int column) {
    return new String(message, starts[column], lengths[column], UTF_8);
  }

  @Override
  public void writeJson(int column, JsonBuffer out) {
    decoders[column].writeOrNull(message, starts[column], lengths[column], out);
  }
}
