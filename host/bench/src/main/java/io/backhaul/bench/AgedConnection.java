package io.backhaul.bench;

import java.util.Comparator;
import java.util.stream.Stream;

/** The 500th run of a connection against its 20th. The model is small, so that any drag shows. */
final class AgedConnection implements Scenario {
  private static final int EARLY = 20;
  private static final int LATE = 500;

  /** Each figure is the median of this many runs. */
  private static final int TIMED = 5;

  @Override
  public void run(Lab lab) throws Exception {
    Customers.create(lab.warehouse(), "aged", 5000);
    Line before = early(lab);
    Line late = runs(lab, EARLY, LATE);
    // The server's code gets faster meanwhile, which would hide the drag.
    Line after = early(lab);
    Line early =
        Stream.of(before, after).min(Comparator.comparing(it -> it.served.median())).orElseThrow();
    late.note(
        "%.0f ms against %.0f".formatted(late.served.median() * 1e3, early.served.median() * 1e3));
    lab.report().compare(late, early);
  }

  private static Line early(Lab lab) throws Exception {
    lab.connect("table: aged\n" + Lab.MIRROR);
    lab.sync(lab.warehouse().tally("aged"));
    return runs(lab, 1, EARLY);
  }

  private static Line runs(Lab lab, int done, int last) throws Exception {
    Line line = new Line("Run %d of a connection".formatted(last));
    for (int run = done + 1; run <= last; run++) {
      Tally changed = lab.change("aged", run);
      if (run > last - TIMED) {
        lab.timeOnce(line, true, changed);
      } else {
        lab.sync(changed);
      }
    }
    return line;
  }
}
