package io.backhaul.definition;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Collects the mistakes of one file or request, so that they are all reported at once. */
final class Problems {
  static final int MOST = 500;

  private final Optional<String> file;
  private final List<Problem> found = new ArrayList<>();

  Problems(Optional<String> file) {
    this.file = file;
  }

  void add(int line, String key, String message) {
    if (found.size() == MOST) {
      throw fatal(line, "", "Stopped looking after " + MOST + " mistakes.");
    }
    found.add(problem(line, key, message));
  }

  /** For a mistake after which nothing more can be checked. */
  InvalidDefinitionException fatal(int line, String key, String message) {
    List<Problem> all = new ArrayList<>(list());
    all.add(problem(line, key, message));
    return new InvalidDefinitionException(all);
  }

  List<Problem> list() {
    return found.stream().sorted(Comparator.comparingInt(it -> it.line().orElse(0))).toList();
  }

  void throwIfAny() {
    if (!found.isEmpty()) {
      throw new InvalidDefinitionException(list());
    }
  }

  private Problem problem(int line, String key, String message) {
    return new Problem(
        file, line == Node.NO_LINE ? OptionalInt.empty() : OptionalInt.of(line), key, message);
  }
}
