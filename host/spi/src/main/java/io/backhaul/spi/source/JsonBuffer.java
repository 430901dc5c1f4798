package io.backhaul.spi.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * A row's JSON, built as UTF-8 straight from the bytes that a warehouse sent. Most of a first
 * sync's time in the host would otherwise go to decoding text and encoding it again. Any method
 * throws {@link UnfitValueException} rather than pass the limit.
 */
public final class JsonBuffer {
  /** Leaves room for the nesting that a mapping and a request add around a value. */
  private static final int MAX_DEPTH = Json.MAX_DEPTH - 100;

  private final int limit;
  private byte[] bytes = new byte[1024];
  private int length;
  private Optional<String> lacked = Optional.empty();

  public JsonBuffer(int limit) {
    this.limit = limit;
  }

  public int length() {
    return length;
  }

  /** Drops everything after the first bytes. */
  public void truncate(int kept) {
    length = kept;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, length);
  }

  /** Appends one ASCII character as it is. */
  public JsonBuffer raw(char ascii) {
    reserve(1);
    bytes[length++] = (byte) ascii;
    return this;
  }

  /** Appends ASCII text as it is. */
  public JsonBuffer raw(String ascii) {
    return raw(ascii.getBytes(US_ASCII));
  }

  public JsonBuffer raw(byte[] json) {
    return raw(json, 0, json.length);
  }

  public JsonBuffer raw(byte[] json, int offset, int count) {
    reserve(count);
    System.arraycopy(json, offset, bytes, length, count);
    length += count;
    return this;
  }

  /** Appends a number that is not negative, with zeros before it up to the width. */
  public JsonBuffer digits(long value, int width) {
    int count = 1;
    for (long rest = value; rest >= 10; rest /= 10) {
      count++;
    }
    count = Math.max(count, width);
    reserve(count);
    long rest = value;
    for (int at = length + count - 1; at >= length; at--) {
      bytes[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    length += count;
    return this;
  }

  public JsonBuffer number(long value) {
    return value < 0 ? raw(Long.toString(value)) : digits(value, 1);
  }

  public JsonBuffer string(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    return string(utf8, 0, utf8.length);
  }

  /** Appends UTF-8 text as a JSON string. */
  public JsonBuffer string(byte[] utf8, int offset, int count) {
    raw('"');
    int plain = offset;
    int end = offset + count;
    for (int at = offset; at < end; at++) {
      byte next = utf8[at];
      if (next == '"' || next == '\\' || (next & 0xe0) == 0) {
        raw(utf8, plain, at - plain).raw(escape(next));
        plain = at + 1;
      }
    }
    return raw(utf8, plain, end - plain).raw('"');
  }

  /**
   * Appends a value that JSON lacks, such as NaN, as a string. Its row is not sent, and an export
   * shows the string.
   */
  public JsonBuffer lacking(String name) {
    lacked = lacked.or(() -> Optional.of(name));
    return string(name);
  }

  /** The first value given to {@link #lacking} since the last call. */
  public Optional<String> takeLacking() {
    Optional<String> first = lacked;
    lacked = Optional.empty();
    return first;
  }

  /** Appends valid JSON without the white space between its tokens. */
  public JsonBuffer compact(byte[] json, int offset, int count) {
    int depth = 0;
    int kept = offset;
    int end = offset + count;
    for (int at = offset; at < end; at++) {
      byte next = json[at];
      if (next == '"') {
        for (at++; json[at] != '"'; at++) {
          if (json[at] == '\\') {
            at++;
          }
        }
      } else if (next <= ' ') {
        raw(json, kept, at - kept);
        kept = at + 1;
      } else if (next == '}' || next == ']') {
        depth--;
      } else if ((next == '{' || next == '[') && ++depth > MAX_DEPTH) {
        throw new UnfitValueException("is nested more than " + MAX_DEPTH + " levels deep");
      }
    }
    return raw(json, kept, end - kept);
  }

  private static String escape(byte character) {
    return switch (character) {
      case '"' -> "\\\"";
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> (character < 16 ? "\\u000" : "\\u00") + Integer.toHexString(character);
    };
  }

  private void reserve(int count) {
    if (count > limit - length) {
      throw new UnfitValueException(
          String.format(Locale.ROOT, "takes the row past the limit of %,d bytes", limit));
    }
    if (count > bytes.length - length) {
      bytes = Arrays.copyOf(bytes, Math.min(limit, Math.max(length + count, bytes.length * 2)));
    }
  }
}
