package io.backhaul.api;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Part of a list.
 *
 * @param next the cursor of the following page, if there is one
 */
record Page<T>(List<T> items, Optional<String> next) {
  static final Parameter<Long> LIMIT =
      Parameter.integer("limit", 1, 1000, 100, "The most items on a page.");
  static final Parameter<Optional<String>> CURSOR =
      Parameter.text("cursor", "The 'next' of the page before.");

  static <T> Page<T> whole(List<T> items) {
    return new Page<>(items, Optional.empty());
  }

  /**
   * Fetches one item more than the call's {@link #LIMIT}, to learn whether another page follows.
   */
  static <T> Page<T> of(Call call, Function<Integer, List<T>> fetch, Function<T, String> cursor) {
    int limit = call.get(LIMIT).intValue();
    List<T> items = fetch.apply(limit + 1);
    return items.size() <= limit
        ? whole(items)
        : new Page<>(items.subList(0, limit), Optional.of(cursor.apply(items.get(limit - 1))));
  }

  /** The call's {@link #CURSOR}, which must look like one that its route gives. */
  static Optional<String> cursor(Call call, String pattern) {
    Optional<String> cursor = call.get(CURSOR);
    if (cursor.filter(text -> !text.matches(pattern)).isPresent()) {
      throw Parameter.expected(CURSOR.name(), "the 'next' of the page before");
    }
    return cursor;
  }

  <U> Page<U> map(Function<T, U> change) {
    return new Page<>(items.stream().map(change).toList(), next);
  }
}
