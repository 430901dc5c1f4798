package io.backhaul.spi.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Percent-encoding. URLEncoder writes a space as +, which in a path is a plus sign. */
public final class Percent {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final Pattern ILLEGAL =
      Pattern.compile("%(?![0-9A-Fa-f]{2})|[^A-Za-z0-9%._~!$&'()*+,;=:@/?-]");

  private Percent() {}

  /** Leaves only the characters that mean nothing in a URL or a form. */
  public static String encode(String value) {
    StringBuilder encoded = new StringBuilder(value.length());
    for (byte next : value.getBytes(UTF_8)) {
      if (next > 0 && (Character.isLetterOrDigit(next) || "-._~".indexOf(next) >= 0)) {
        encoded.append((char) next);
      } else {
        HEX.toHexDigits(encoded.append('%'), next);
      }
    }
    return encoded.toString();
  }

  /** Keeps the delimiters and escapes of a path and query as the user typed them. */
  public static String encodeIllegal(String typed) {
    return ILLEGAL.matcher(typed).replaceAll(match -> encode(match.group()));
  }
}
