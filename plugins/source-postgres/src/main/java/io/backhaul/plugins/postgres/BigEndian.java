package io.backhaul.plugins.postgres;

/** Reads the signed integers of PostgreSQL's binary format. */
final class BigEndian {
  private BigEndian() {}

  static int int16(byte[] data, int at) {
    return (data[at] << 8) | (data[at + 1] & 0xff);
  }

  static int int32(byte[] data, int at) {
    return (int16(data, at) << 16) | (int16(data, at + 2) & 0xffff);
  }

  static long int64(byte[] data, int at) {
    return ((long) int32(data, at) << 32) | Integer.toUnsignedLong(int32(data, at + 4));
  }

  static long integer(byte[] data, int at, int length) {
    return length == 8 ? int64(data, at) : length == 4 ? int32(data, at) : int16(data, at);
  }
}
