package io.backhaul.run;

import io.backhaul.run.ErrorGroup.Cause;
import io.backhaul.sync.Likeness;
import io.backhaul.sync.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/** Counts failed rows by code, origin and cause, in bounded memory. Thread-safe. */
final class ErrorTally {
  /** A service whose codes are all different gets the rest counted under this one. */
  private static final String OTHER_CODES = "(other codes)";

  private static final String OTHER_CAUSES = "(other messages)";
  private static final int MOST_CODES = 200;
  private static final int MOST_CAUSES = 20;

  /** So many messages that differ in the same few words differ by a value, not by their cause. */
  private static final int VARIANTS = 8;

  private record Kind(Optional<String> code, Origin origin) {}

  private final Map<Kind, Long> counts = new LinkedHashMap<>();
  private final Map<Kind, Map<String, Cause>> causes = new HashMap<>();

  synchronized void add(
      Optional<String> code,
      Origin origin,
      long rows,
      Optional<String> cause,
      Optional<String> key) {
    Kind kind = new Kind(code, origin);
    if (counts.size() >= MOST_CODES && code.isPresent() && !counts.containsKey(kind)) {
      kind = new Kind(Optional.of(OTHER_CODES), origin);
    }
    counts.merge(kind, rows, Long::sum);
    if (cause.isPresent()) {
      file(
          causes.computeIfAbsent(kind, unused -> new HashMap<>()),
          new Cause(cause.get(), rows, key));
    }
  }

  /** Commonest first. */
  synchronized List<ErrorGroup> groups() {
    List<ErrorGroup> groups = new ArrayList<>();
    counts.forEach(
        (kind, count) ->
            groups.add(
                new ErrorGroup(
                    kind.code(),
                    kind.origin(),
                    count,
                    causes.getOrDefault(kind, Map.of()).values().stream()
                        .sorted(Comparator.comparing(Cause::count).reversed())
                        .toList())));
    groups.sort(Comparator.comparing(ErrorGroup::count).reversed());
    return groups;
  }

  private static void file(Map<String, Cause> known, Cause cause) {
    String message =
        known.containsKey(cause.message()) ? cause.message() : place(known, cause.message());
    merge(known, message, cause);
  }

  /** The message under which a new one is counted. */
  private static String place(Map<String, Cause> known, String message) {
    Map<String, List<String>> kin = new HashMap<>();
    for (String other : known.keySet()) {
      Optional<String> shared = shared(other, message);
      if (shared.equals(Optional.of(other))) {
        return other;
      }
      shared.ifPresent(it -> kin.computeIfAbsent(it, unused -> new ArrayList<>()).add(other));
    }
    for (var family : kin.entrySet()) {
      if (family.getValue().size() + 1 >= VARIANTS) {
        for (String other : List.copyOf(known.keySet())) {
          if (shared(family.getKey(), other).equals(Optional.of(family.getKey()))) {
            Optional.ofNullable(known.remove(other))
                .ifPresent(it -> merge(known, family.getKey(), it));
          }
        }
        return family.getKey();
      }
    }
    return known.size() < MOST_CAUSES ? message : OTHER_CAUSES;
  }

  private static void merge(Map<String, Cause> known, String message, Cause cause) {
    known.merge(
        message,
        new Cause(message, cause.count(), cause.exampleKey()),
        (old, added) -> new Cause(message, old.count() + added.count(), old.exampleKey()));
  }

  /** The first message with the words blanked in which the two differ, if at least half agree. */
  private static Optional<String> shared(String first, String second) {
    List<String> words = words(first);
    List<String> others = words(second);
    int same = 0;
    for (int at = 0; words.size() == others.size() && at < words.size(); at++) {
      same += words.get(at).equals(others.get(at)) ? 1 : 0;
    }
    if (same == 0 || same * 2 < words.size()) {
      return Optional.empty();
    }
    Iterator<String> other = others.iterator();
    return Optional.of(
        Likeness.WORD
            .matcher(first)
            .replaceAll(
                word ->
                    word.group().equals(other.next())
                        ? Matcher.quoteReplacement(word.group())
                        : Likeness.BLANK));
  }

  private static List<String> words(String message) {
    return Likeness.WORD.matcher(message).results().map(MatchResult::group).toList();
  }
}
