package io.backhaul.plugins.postgres;

import static io.backhaul.plugins.postgres.BigEndian.int16;
import static io.backhaul.plugins.postgres.BigEndian.int32;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.backhaul.spi.source.JsonBuffer;

/** A decoder for each stored type, as {@link PostgresDialect#readable} selects it. */
final class Decoders {
  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);
  private static final String HEX = "0123456789abcdef";
  private static final String BASE64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int[] POWERS_OF_TEN = {1, 10, 100, 1000};
  private static final int ARRAY_HEADER_BYTES = 12;

  private Decoders() {}

  static Decoder of(StoredType type) {
    Decoder element = of(type.kind());
    return type.array() ? (data, at, length, out) -> array(element, data, at, out) : element;
  }

  private static Decoder of(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> (data, at, length, out) -> out.raw(data[at] == 0 ? FALSE : TRUE);
      case INTEGER -> Decoders::integer;
      case OID -> (data, at, length, out) -> out.number(Integer.toUnsignedLong(int32(data, at)));
      case NUMERIC -> (data, at, length, out) -> numeric(data, at, out);
      case FLOAT -> Decoders::floatText;
      case UUID -> Decoders::uuid;
      case BYTES -> Decoders::base64;
      case DATE -> (data, at, length, out) -> IsoTimes.date(int32(data, at), out);
      case TIME -> (data, at, length, out) -> IsoTimes.time(BigEndian.int64(data, at), out);
      case TIMESTAMP, INSTANT ->
          (data, at, length, out) ->
              IsoTimes.timestamp(BigEndian.int64(data, at), kind == Kind.INSTANT, out);
      case JSON -> (data, at, length, out) -> out.compact(data, at, length);
      // The first byte is the format's version.
      case JSONB -> (data, at, length, out) -> out.compact(data, at + 1, length - 1);
      case TEXT, PADDED_TEXT, ADDRESS, SHORT_OTHER, LONG_OTHER ->
          (data, at, length, out) -> out.string(data, at, length);
    };
  }

  private static void integer(byte[] data, int at, int length, JsonBuffer out) {
    long value = BigEndian.integer(data, at, length);
    if (value < 0 && value != Long.MIN_VALUE) {
      out.raw('-').number(-value);
    } else {
      out.number(value);
    }
  }

  /** A header, then groups of four digits. The first group is worth 10000 to the weight. */
  private static void numeric(byte[] data, int at, JsonBuffer out) {
    switch (int16(data, at + 4) & 0xffff) {
      case 0 -> magnitude(data, at, out);
      case 0x4000 -> magnitude(data, at, out.raw('-'));
      case 0xd000 -> out.lacking("Infinity");
      case 0xf000 -> out.lacking("-Infinity");
      default -> out.lacking("NaN");
    }
  }

  private static void magnitude(byte[] data, int at, JsonBuffer out) {
    int weight = int16(data, at + 2);
    out.digits(weight < 0 ? 0 : group(data, at, 0), 1);
    for (int index = 1; index <= weight; index++) {
      out.digits(group(data, at, index), 4);
    }
    int scale = int16(data, at + 6);
    if (scale > 0) {
      out.raw('.');
    }
    for (int index = weight + 1; scale > 0; index++, scale -= 4) {
      int width = Math.min(scale, 4);
      out.digits(group(data, at, index) / POWERS_OF_TEN[4 - width], width);
    }
  }

  /** Groups of zeros at either end are not sent. */
  private static int group(byte[] data, int at, int index) {
    int count = int16(data, at) & 0xffff;
    return index >= 0 && index < count ? int16(data, at + 8 + 2 * index) : 0;
  }

  private static void floatText(byte[] data, int at, int length, JsonBuffer out) {
    if (data[at + length - 1] > '9') {
      out.lacking(new String(data, at, length, US_ASCII));
    } else {
      out.raw(data, at, length);
    }
  }

  private static void uuid(byte[] data, int at, int length, JsonBuffer out) {
    out.raw('"');
    for (int index = 0; index < length; index++) {
      if (index == 4 || index == 6 || index == 8 || index == 10) {
        out.raw('-');
      }
      out.raw(HEX.charAt((data[at + index] >> 4) & 15)).raw(HEX.charAt(data[at + index] & 15));
    }
    out.raw('"');
  }

  /** The JDK's encoder would need a second copy of the value. */
  private static void base64(byte[] data, int at, int length, JsonBuffer out) {
    out.raw('"');
    for (int done = 0; done < length; done += 3) {
      int count = Math.min(3, length - done);
      int bits = 0;
      for (int index = 0; index < count; index++) {
        bits |= (data[at + done + index] & 0xff) << (16 - 8 * index);
      }
      for (int index = 0; index < 4; index++) {
        out.raw(index <= count ? BASE64.charAt((bits >> (18 - 6 * index)) & 63) : '=');
      }
    }
    out.raw('"');
  }

  /** A header, a length and a lower bound for each dimension, and then the elements. */
  private static void array(Decoder element, byte[] data, int at, JsonBuffer out) {
    int dimensions = int32(data, at);
    if (dimensions == 0) {
      out.raw('[').raw(']');
    } else {
      int first = at + ARRAY_HEADER_BYTES;
      dimension(element, data, first, dimensions, first + 8 * dimensions, out);
    }
  }

  /** Returns where the next element starts. */
  private static int dimension(
      Decoder element, byte[] data, int bounds, int dimensions, int start, JsonBuffer out) {
    int at = start;
    int count = int32(data, bounds);
    for (int index = 0; index < count; index++) {
      out.raw(index == 0 ? '[' : ',');
      if (dimensions > 1) {
        at = dimension(element, data, bounds + 8, dimensions - 1, at, out);
      } else {
        int length = int32(data, at);
        element.writeOrNull(data, at + 4, length, out);
        at += 4 + Math.max(length, 0);
      }
    }
    out.raw(']');
    return at;
  }
}
