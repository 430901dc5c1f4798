package io.backhaul.histories;

import io.backhaul.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A small table that is edited at random, and what it holds. Few keys, so that they recur. */
final class Source {
  /** The service rejects a row with this plan. */
  static final String BAD = "bad";

  private static final int KEYS = 12;

  record Row(Integer id, String email, String plan) {}

  final List<Row> rows = new ArrayList<>();
  private final Random random;
  private final TestDatabase db;
  private final boolean matched;
  private int serial;

  Source(TestDatabase db, Random random, boolean matched) {
    this.db = db;
    this.random = random;
    this.matched = matched;
    for (int id = random.nextInt(KEYS); id > 0; id--) {
      rows.add(new Row(id, "e" + id, plan()));
    }
  }

  /** What the service knows the row by. */
  String identity(Row row) {
    return matched ? row.email() : String.valueOf(row.id());
  }

  List<Row> valid() {
    return rows.stream()
        .filter(row -> unique(row, Row::id) && (!matched || unique(row, Row::email)))
        .toList();
  }

  void edit() {
    for (int edits = random.nextInt(6); edits > 0; edits--) {
      int at = rows.isEmpty() ? -1 : random.nextInt(rows.size());
      int kind = at < 0 ? 0 : random.nextInt(40);
      Row row = at < 0 ? null : rows.get(at);
      if (kind < 12) {
        rows.add(new Row(free(Row::id, id -> id), free(Row::email, id -> "e" + id), plan()));
      } else if (kind < 20) {
        rows.remove(at);
      } else if (kind < 28) {
        rows.set(at, new Row(row.id(), row.email(), plan()));
      } else if (kind < 32) {
        rows.set(at, new Row(row.id(), free(Row::email, id -> "e" + id), row.plan()));
      } else if (kind < 34) {
        rows.set(at, new Row(free(Row::id, id -> id), row.email(), plan()));
      } else if (kind < 36) {
        int other = random.nextInt(rows.size());
        rows.set(at, new Row(row.id(), rows.get(other).email(), row.plan()));
        rows.set(other, new Row(rows.get(other).id(), row.email(), rows.get(other).plan()));
      } else if (kind < 38) {
        rows.add(
            kind == 36
                ? new Row(row.id(), "x" + serial++, plan())
                : new Row(KEYS + serial++, row.email(), plan()));
      } else if (kind == 38) {
        rows.set(
            at,
            random.nextBoolean()
                ? new Row(null, row.email(), row.plan())
                : new Row(row.id(), null, row.plan()));
      } else {
        rows.clear();
      }
    }
    save();
  }

  /** Does what a user would about the rows that cannot be delivered. */
  void repair() {
    for (var bad = invalid(); !bad.isEmpty(); bad = invalid()) {
      rows.remove(bad.get(random.nextInt(bad.size())));
    }
    rows.replaceAll(row -> row.plan().equals(BAD) ? new Row(row.id(), row.email(), "fixed") : row);
    save();
  }

  private List<Row> invalid() {
    List<Row> valid = valid();
    return rows.stream().filter(row -> !valid.contains(row)).toList();
  }

  private void save() {
    String values =
        rows.stream()
            .map(
                row ->
                    "insert into customers values (%s, %s, '%s');"
                        .formatted(
                            row.id(),
                            row.email() == null ? null : "'" + row.email() + "'",
                            row.plan()))
            .collect(Collectors.joining());
    db.execute("delete from customers;" + values);
  }

  /** A row with no key stands for nothing, so it shares nothing with another. */
  private boolean unique(Row row, Function<Row, Object> part) {
    return row.id() != null
        && part.apply(row) != null
        && rows.stream()
                .filter(other -> other.id() != null && part.apply(row).equals(part.apply(other)))
                .count()
            == 1;
  }

  private <T> T free(Function<Row, T> part, Function<Integer, T> make) {
    for (int limit = KEYS; ; limit++) {
      T candidate = make.apply(1 + random.nextInt(limit));
      if (rows.stream().noneMatch(row -> Objects.equals(part.apply(row), candidate))) {
        return candidate;
      }
    }
  }

  /** From few values, so that a row sometimes changes back. */
  private String plan() {
    return random.nextInt(8) == 0 ? BAD : "p" + random.nextInt(3);
  }
}
