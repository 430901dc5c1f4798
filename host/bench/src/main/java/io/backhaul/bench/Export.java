package io.backhaul.bench;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Downloads over the API of a first sync's rows, a tenth of which were rejected. */
final class Export implements Scenario {
  @Override
  public void run(Lab lab) throws Exception {
    Tally all = lab.warehouse().tally("customers");
    String run = RejectedRows.sync(lab, "customers");
    for (String format : List.of("csv", "json")) {
      Line line = lab.report().add("Export, " + format);
      Timings firstByte = new Timings();
      download(lab, run, format, all);
      for (int round = 0; round < lab.repeat(); round++) {
        lab.warehouse().settle();
        Download download = download(lab, run, format, all);
        line.served.add(download.whole());
        firstByte.add(download.firstByte());
        System.out.printf(
            "%s: %.3f s; first byte %.3f%n", line.work, download.whole(), download.firstByte());
      }
      lab.report().judgeInF(line, 1.2, 0.7);
      line.note("first byte after %.3f s".formatted(firstByte.median()));
    }
  }

  private record Download(double firstByte, double whole) {}

  private static Download download(Lab lab, String run, String format, Tally expected)
      throws IOException {
    long start = System.nanoTime();
    try (InputStream body = lab.backhaul().export(run, format)) {
      body.skipNBytes(1);
      double firstByte = Timings.since(start);
      tally(body).require(expected);
      return new Download(firstByte, Timings.since(start));
    }
  }

  /** In both formats a row is a line whose first number is its key. Other lines have no number. */
  private static Tally tally(InputStream body) throws IOException {
    byte[] buffer = new byte[1 << 16];
    long rows = 0;
    long sum = 0;
    long key = 0;
    boolean seekingKey = true;
    for (int filled = body.read(buffer); filled >= 0; filled = body.read(buffer)) {
      for (int at = 0; at < filled; at++) {
        if (!seekingKey) {
          at = endOfLine(buffer, at, filled);
          seekingKey = at < filled;
        } else if (buffer[at] >= '0' && buffer[at] <= '9') {
          key = key * 10 + buffer[at] - '0';
        } else if (key > 0) {
          rows++;
          sum += key;
          key = 0;
          seekingKey = false;
        }
      }
    }
    return new Tally(rows, sum);
  }

  private static int endOfLine(byte[] buffer, int from, int to) {
    for (int at = from; at < to; at++) {
      if (buffer[at] == '\n') {
        return at;
      }
    }
    return to;
  }
}
