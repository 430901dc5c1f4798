package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One form of a secret, whichever of its characters were escaped for a URL or for JSON. */
final class Echo {
  /** Masking anything shorter would garble the text and hide nothing. */
  private static final int SHORTEST = 4;

  /** No encoder escapes letters or digits, so a quick search for these rules out most texts. */
  private final String plainest;

  private final Pattern pattern;

  Echo(String form) {
    plainest =
        Arrays.stream(form.split("[^A-Za-z0-9]"))
            .max(Comparator.comparing(String::length))
            .orElse("");
    pattern =
        Pattern.compile(form.codePoints().mapToObj(Echo::spellings).collect(Collectors.joining()));
  }

  /** The secret itself, and what it comes to in Base64 at each place within a longer text. */
  static Stream<String> forms(String secret) {
    Stream<String> base64 =
        IntStream.range(0, 3)
            .mapToObj(offset -> base64(secret.getBytes(UTF_8), offset))
            .flatMap(form -> Stream.of(form, form.replace('+', '-').replace('/', '_')));
    return secret.length() < SHORTEST ? Stream.empty() : Stream.concat(Stream.of(secret), base64);
  }

  String mask(String text) {
    return text.contains(plainest) ? pattern.matcher(text).replaceAll(Secret.MASK) : text;
  }

  /** Only the characters that depend on nothing before or after it. */
  private static String base64(byte[] secret, int offset) {
    byte[] shifted = new byte[offset + secret.length];
    System.arraycopy(secret, 0, shifted, offset, secret.length);
    return Base64.getEncoder()
        .encodeToString(shifted)
        .substring((offset * 8 + 5) / 6, shifted.length * 8 / 6);
  }

  private static String spellings(int codePoint) {
    String plain = Character.toString(codePoint);
    if (codePoint < 128 && Character.isLetterOrDigit(codePoint)) {
      return plain;
    }
    String quoted = Json.write(Json.PROVIDER.createValue(plain));
    return Stream.of(
            HexFormat.of().withPrefix("%").formatHex(plain.getBytes(UTF_8)),
            plain
                .chars()
                .mapToObj(unit -> "\\u" + HexFormat.of().toHexDigits((char) unit))
                .collect(Collectors.joining()),
            quoted.substring(1, quoted.length() - 1),
            plain.replace("/", "\\/").replace(' ', '+'),
            plain)
        .distinct()
        .map(Pattern::quote)
        .collect(Collectors.joining("|", "(?i:", ")"));
  }
}
