package io.backhaul.definition;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped word was meant to be. */
final class Spelling {
  private static final int LONGEST = 80;
  private static final int MOST_LISTED = 25;

  private Spelling() {}

  /** A sentence that names the closest known word, or lists them if none is close. */
  static String suggest(String word, Collection<String> known) {
    String typed = shorten(word).strip().toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    List<Map.Entry<String, Integer>> nearest =
        known.stream()
            .map(it -> Map.entry(it, distance.apply(typed, it.toLowerCase(Locale.ROOT))))
            .sorted(Map.Entry.comparingByValue())
            .limit(MOST_LISTED)
            .toList();
    if (nearest.isEmpty()) {
      return "None is expected here.";
    }
    if (nearest.get(0).getValue() <= Math.max(2, typed.length() / 3)) {
      return "Did you mean '%s'?".formatted(nearest.get(0).getKey());
    }
    return nearest.stream()
        .map(Map.Entry::getKey)
        .collect(Collectors.joining(", ", "The nearest are: ", "."));
  }

  static String shorten(String word) {
    return word.length() > LONGEST ? word.substring(0, LONGEST) + "..." : word;
  }
}
