package io.backhaul.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.bench.camel.CamelSync;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.apache.camel.CamelContext;

/**
 * Times {@link CamelSync} on a table of customers, with Backhaul's heap and collector.
 *
 * @param batch the rows in a request; 1 sends objects rather than arrays
 */
record Baseline(String table, int batch, int threads) {
  /** It must deliver the same rows as Backhaul did, in as many requests and bytes. */
  Line time(Lab lab, Line backhaul) throws Exception {
    lab.report()
        .state(
            "Apache Camel %s, with no state, %s"
                .formatted(
                    CamelContext.class.getPackage().getImplementationVersion(),
                    Backhaul.JAVA_OPTS));
    Tally all = lab.warehouse().tally(table);
    Line line = lab.report().add("  the same by Camel, %d threads".formatted(threads));
    line.traffic = backhaul.traffic;
    Process warm = start(lab);
    try {
      time(lab, line, all, () -> sync(warm));
      for (int round = 0; round < lab.repeat(); round++) {
        line.served.add(time(lab, line, all, () -> sync(warm)));
      }
    } finally {
      end(warm);
    }
    line.process.add(time(lab, line, all, () -> end(sync(start(lab)))));
    line.note(
        "Backhaul is %.2f x as fast warm, %.2f x as a process"
            .formatted(
                line.served.median() / backhaul.served.median(),
                line.process.median() / backhaul.process.median()));
    return line;
  }

  private static double time(Lab lab, Line line, Tally all, Callable<Process> work)
      throws Exception {
    lab.warehouse().settle();
    Traffic before = lab.sink().traffic();
    long start = System.nanoTime();
    work.call();
    double seconds = Timings.since(start);
    lab.sink().take().require(all);
    Traffic traffic = lab.sink().traffic().since(before);
    if (!traffic.equals(line.traffic)) {
      throw new IllegalStateException(
          "Camel sent %s, but Backhaul %s".formatted(traffic, line.traffic));
    }
    System.out.printf("%s: %.3f s%n", line.work, seconds);
    return seconds;
  }

  private Process start(Lab lab) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            Backhaul.JAVA_OPTS,
            "-XX:+UseSerialGC",
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            CamelSync.class.getName(),
            "" + lab.warehouse().port(),
            "" + lab.sink().port(),
            table,
            "" + batch,
            "" + threads)
        .redirectError(Redirect.INHERIT)
        .start();
  }

  private static Process sync(Process camel) throws IOException {
    camel.getOutputStream().write('\n');
    camel.getOutputStream().flush();
    if (camel.inputReader(UTF_8).readLine() == null) {
      throw new IllegalStateException("Camel exited before it had finished");
    }
    return camel;
  }

  private static Process end(Process camel) throws IOException, InterruptedException {
    camel.getOutputStream().close();
    camel.waitFor();
    return camel;
  }
}
