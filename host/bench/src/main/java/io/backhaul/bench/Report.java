package io.backhaul.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;

/** What the scenarios found, as tables. */
final class Report {
  /** Bounds are set for this many rows. With fewer, fixed costs outweigh F. */
  static final int FULL_SIZE = 1_000_000;

  /** The figure is worked out last, when F has all its timings. */
  private record Judged(String work, Bound bound, DoubleSupplier figure) {
    boolean met() {
      return bound.reaches(figure.getAsDouble(), bound.must());
    }
  }

  private final Floor floor;
  private final List<Line> lines = new ArrayList<>();
  private final List<Judged> judged = new ArrayList<>();
  private final List<String> facts = new ArrayList<>();
  private final Table shapes =
      new Table("Shapes, on the server: times slower than the plain case", Comparison.HEADINGS);
  private final Table views =
      new Table(
          "Views, from navigation until the data shows: a run of all customers against one of 1,000",
          List.of("View", "all, ms", "1,000, ms", "slower", ""));

  Report(Floor floor) {
    this.floor = floor;
  }

  Line add(String work) {
    Line line = new Line(work);
    lines.add(line);
    return line;
  }

  /** The line of this work, which is measured only if it has not been. */
  Line once(String work, Callable<Line> measure) throws Exception {
    Optional<Line> known = lines.stream().filter(line -> line.work.equals(work)).findFirst();
    return known.isPresent() ? known.get() : measure.call();
  }

  /** Adds a sentence to the report's head. */
  void state(String fact) {
    if (!facts.contains(fact)) {
      facts.add(fact);
    }
  }

  void judge(String work, double figure, Bound bound) {
    judged.add(new Judged(work, bound, () -> figure));
  }

  void judgeInF(Line line, double must, double goal) {
    judged.add(
        new Judged(
            line.work, new Bound("F", must, goal), () -> line.served.median() / floor.seconds()));
  }

  void compare(Line shaped, Line plain) {
    shapes.add(new Comparison(shaped, plain).cells());
  }

  void compareView(String view, Timings large, Timings small) {
    double slower = large.median() / small.median();
    views.add(
        List.of(
            view,
            "%.0f".formatted(large.median() * 1e3),
            "%.0f".formatted(small.median() * 1e3),
            "%.2f x".formatted(slower),
            Comparison.flag(slower, "")));
  }

  /** Whether every "must" that applies at this size was met. */
  boolean passes(int rows) {
    return lines.stream().noneMatch(Line::slow)
        && (rows < FULL_SIZE || judged.stream().allMatch(Judged::met));
  }

  void print(int rows) {
    System.out.printf("%n%s%n%s%n", String.join(System.lineSeparator(), facts), floor.describe());
    printBounds(rows);
    printLines();
    shapes.print();
    views.print();
  }

  private void printBounds(int rows) {
    Table table =
        new Table(
            rows < FULL_SIZE
                ? "Bounds, which count only from %,d rows".formatted(FULL_SIZE)
                : "Bounds",
            List.of("Work", "measured", "must", "goal"));
    for (Judged each : judged) {
      Bound bound = each.bound();
      double figure = each.figure().getAsDouble();
      table.add(
          List.of(
              each.work(),
              "%.2f %s".formatted(figure, bound.unit()),
              bound.verdict(figure, bound.must()),
              bound.verdict(figure, bound.goal())));
    }
    table.print();
  }

  private void printLines() {
    Table timed =
        new Table(
            "Times: the median on a warm server, and a whole process",
            List.of("Work", "warm, s", "in F", "range, s", "process, s", "in F", ""));
    Table noted = new Table("Requests and space", List.of("Work", ""));
    for (Line line : lines) {
      if (line.served.isEmpty()) {
        noted.add(List.of(line.work, line.note()));
      } else {
        timed.add(
            List.of(
                line.work,
                median(line.served, 1),
                median(line.served, floor.seconds()),
                line.served.range(),
                median(line.process, 1),
                median(line.process, floor.seconds()),
                line.note()));
      }
    }
    timed.print();
    noted.print();
  }

  private static String median(Timings timings, double unit) {
    return timings.isEmpty() ? "" : "%.2f".formatted(timings.median() / unit);
  }
}
