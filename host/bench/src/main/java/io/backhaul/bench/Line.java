package io.backhaul.bench;

/** The timings of one kind of work. */
final class Line {
  final String work;

  /** From the request to its end, on a running server. */
  final Timings served = new Timings();

  /** A whole process, with the JVM's start and warm-up. */
  final Timings process = new Timings();

  /** Of the last timing. */
  Traffic traffic = new Traffic(0, 0);

  private String note = "";
  private boolean slow;

  Line(String work) {
    this.work = work;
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

  String note() {
    return note;
  }

  boolean slow() {
    return slow;
  }
}
