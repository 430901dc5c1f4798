package io.backhaul.bench;

import java.util.ArrayList;
import java.util.List;

/** Text in columns, under a title. An empty one is not printed. */
final class Table {
  private final String title;
  private final List<List<String>> rows = new ArrayList<>();

  Table(String title, List<String> headings) {
    this.title = title;
    rows.add(headings);
  }

  void add(List<String> cells) {
    rows.add(cells);
  }

  void print() {
    if (rows.size() == 1) {
      return;
    }
    System.out.printf("%n%s%n%n", title);
    for (List<String> row : rows) {
      StringBuilder text = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        text.append("  ").append(row.get(column));
        text.append(" ".repeat(width(column) - row.get(column).length()));
      }
      System.out.println(text.toString().stripTrailing());
    }
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
