package io.backhaul.plugins.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.source.JsonBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What TO_JSON gives, which is JSON apart from a few bare words. */
final class VariantText {
  private static final Pattern STRING_OR_WORD =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|(undefined|nan|-?inf(?:inity)?)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private VariantText() {}

  static void write(String text, JsonBuffer out) {
    StringBuilder json = new StringBuilder(text.length());
    Matcher found = STRING_OR_WORD.matcher(text);
    int copied = 0;
    while (found.find()) {
      String word = found.group(1);
      if (word != null) {
        json.append(text, copied, found.start()).append(replace(word, out));
        copied = found.end();
      }
    }
    byte[] bytes = json.append(text, copied, text.length()).toString().getBytes(UTF_8);
    out.compact(bytes, 0, bytes.length);
  }

  /** An array shows SQL NULL as undefined. The rest are numbers that JSON lacks. */
  private static String replace(String word, JsonBuffer out) {
    if (word.equals("undefined")) {
      return "null";
    }
    int before = out.length();
    out.lacking(word).truncate(before);
    return '"' + word + '"';
  }
}
