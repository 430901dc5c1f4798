package io.backhaul.sync;

import io.backhaul.spi.Json;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces an error to what it shares with like errors, by blanking what is particular to it. */
public final class Likeness {
  public static final String BLANK = "*";

  /** A word, a number, an address or an id. */
  public static final Pattern WORD =
      Pattern.compile("[\\p{L}\\p{N}@_*]++(?:[.+:/-]++[\\p{L}\\p{N}@_*]++){0,50}");

  private static final Pattern PARTICULAR = Pattern.compile("[\\p{N}@]");
  private static final Pattern BLANKS = Pattern.compile("\\*(?: \\*)++");

  /** A cause is told from the others by its start. */
  private static final int MOST_CHARACTERS = 400;

  /** Looking for a larger row's values in its error would cost more than sending it did. */
  private static final int MOST_ROW_BYTES = 16 << 10;

  private Likeness() {}

  /** Blanks words with a digit or an @, and words that the error quotes from its row. */
  public static String of(String error, List<OwedRow> rows) {
    Set<String> quoted = new HashSet<>();
    if (rows.size() == 1 && rows.get(0).json().length <= MOST_ROW_BYTES) {
      addWords(Json.parse(rows.get(0).json()), error, quoted);
    }
    String start = error.substring(0, Math.min(error.length(), 4 * MOST_CHARACTERS));
    String blanked =
        WORD.matcher(start)
            .replaceAll(
                word ->
                    quoted.contains(word.group()) || PARTICULAR.matcher(word.group()).find()
                        ? BLANK
                        : Matcher.quoteReplacement(word.group()));
    String pattern = BLANKS.matcher(blanked).replaceAll(BLANK);
    return pattern.codePointCount(0, pattern.length()) <= MOST_CHARACTERS
        ? pattern
        : pattern.substring(0, pattern.offsetByCodePoints(0, MOST_CHARACTERS)) + "…";
  }

  private static void addWords(JsonValue value, String error, Set<String> words) {
    switch (value.getValueType()) {
      case OBJECT -> value.asJsonObject().values().forEach(it -> addWords(it, error, words));
      case ARRAY -> value.asJsonArray().forEach(it -> addWords(it, error, words));
      case STRING -> {
        String text = ((JsonString) value).getString();
        if (error.contains(text)) {
          WORD.matcher(text).results().forEach(word -> words.add(word.group()));
        }
      }
      default -> {}
    }
  }
}
