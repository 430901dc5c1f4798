package io.backhaul.bench;

/** What a figure must reach, and the goal beyond it. So the goal says which way is better. */
record Bound(String unit, double must, double goal) {
  boolean reaches(double figure, double limit) {
    return goal < must ? figure <= limit : figure >= limit;
  }

  String verdict(double figure, double limit) {
    return "%s %s %s"
        .formatted(reaches(figure, limit) ? "meets " : "MISSES", goal < must ? "<=" : ">=", limit);
  }
}
