package io.backhaul.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** F: the time that PostgreSQL takes to hand over the customers as JSON. */
final class Floor {
  private static final String COPY = "copy (select row_to_json(c) from customers c) to stdout";

  private final Warehouse warehouse;
  private final Timings timings = new Timings();
  private final boolean psql = Programs.find("psql").isPresent();

  Floor(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  void measure(int repeat) throws IOException, SQLException, InterruptedException {
    warehouse.settle();
    for (int round = 0; round < repeat; round++) {
      long start = System.nanoTime();
      if (psql) {
        copyWithPsql();
      } else {
        copyOverJdbc();
      }
      double seconds = Timings.since(start);
      timings.add(seconds);
      System.out.printf("F: %.3f s%n", seconds);
    }
  }

  double seconds() {
    return timings.median();
  }

  String describe() {
    return "F = %.3f s (%s), %s: %s"
        .formatted(seconds(), timings.range(), psql ? "by psql" : "over JDBC, without psql", COPY);
  }

  private void copyWithPsql() throws IOException, InterruptedException {
    String url = "postgresql://postgres@127.0.0.1:" + warehouse.port() + "/postgres";
    Process process =
        new ProcessBuilder("psql", "-X", "-c", COPY, url)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.INHERIT)
            .start();
    if (process.waitFor() != 0) {
      throw new IllegalStateException("psql exited with " + process.exitValue());
    }
  }

  private void copyOverJdbc() throws SQLException, IOException {
    try (Connection connection = warehouse.connect()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyOut(COPY, OutputStream.nullOutputStream());
    }
  }
}
