package io.backhaul.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** The table of medians. */
final class Report {
  /** Bounds are set for this many rows. With fewer, fixed costs outweigh F. */
  static final int FULL_SIZE = 1_000_000;

  private static final String COLUMNS = "%-34s %8s %8s %13s %8s %8s  %s";

  /** One kind of work. */
  static final class Line {
    final String work;

    /** From the request to its end, on a running server. */
    final Timings served = new Timings();

    /** The whole process of {@code backhaul run}. */
    final Timings process = new Timings();

    private OptionalDouble bound = OptionalDouble.empty();
    private String note = "";
    private boolean slow;

    private Line(String work) {
      this.work = work;
    }

    /** The most that the served median may be, in F. */
    void mustReach(double ratio) {
      bound = OptionalDouble.of(ratio);
    }

    /** For requests, whose bound is on the 95th percentile, in seconds. */
    void mustAnswerWithin(Timings timings, double most) {
      slow = timings.p95() > most;
      note =
          "%s %.0f ms: p95 %.0f ms, median %.0f ms"
              .formatted(
                  slow ? "MISSES" : "within",
                  most * 1e3,
                  timings.p95() * 1e3,
                  timings.median() * 1e3);
    }

    void note(String text) {
      note = text;
    }
  }

  private final List<Line> lines = new ArrayList<>();

  Line add(String work) {
    Line line = new Line(work);
    lines.add(line);
    return line;
  }

  /** Returns whether every bound was met. */
  boolean print(Floor floor, int rows) {
    System.out.printf(
        "%n%,d customers, %d cores, Java %s, %s%n%s%n%n",
        rows,
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        Backhaul.JAVA_OPTS,
        floor.describe());
    row("Medians", "serve, s", "in F", "range, s", "run, s", "in F", "");
    boolean allMet = true;
    for (Line line : lines) {
      String verdict = "";
      allMet &= !line.slow;
      if (line.bound.isPresent() && rows >= FULL_SIZE) {
        boolean met = line.served.median() <= line.bound.getAsDouble() * floor.seconds();
        verdict = "%s %s F ".formatted(met ? "within" : "MISSES", line.bound.getAsDouble());
        allMet &= met;
      }
      row(
          line.work,
          median(line.served, 1),
          median(line.served, floor.seconds()),
          line.served.isEmpty() ? "" : line.served.range(),
          median(line.process, 1),
          median(line.process, floor.seconds()),
          verdict + line.note);
    }
    return allMet;
  }

  private static String median(Timings timings, double unit) {
    return timings.isEmpty() ? "" : "%.2f".formatted(timings.median() / unit);
  }

  private static void row(Object... cells) {
    System.out.println(COLUMNS.formatted(cells).stripTrailing());
  }
}
