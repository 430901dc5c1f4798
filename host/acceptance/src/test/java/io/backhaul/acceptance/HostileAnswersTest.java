package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Rig.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.run.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class HostileAnswersTest {
  /** Writes an answer as raw bytes, until the client hangs up if it likes. */
  private interface Script {
    void play(OutputStream out) throws IOException;
  }

  private final Rig rig = new Rig();
  private final ServerSocket server = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  HostileAnswersTest() throws IOException {}

  @AfterEach
  void close() throws IOException {
    server.close();
    threads.shutdownNow();
    rig.close();
  }

  @Test
  void anEndlessErrorIsCutShort() {
    String failure =
        failureOfOneRow("30s", endless("HTTP/1.1 400 Bad\r\n\r\n", "blah ".repeat(999)));

    assertThat(failure).startsWith("400|blah blah").contains("cut after").hasSizeLessThan(8_100);
  }

  @Test
  void anEndlessSuccessIsASuccess() {
    define(1, "", endless("HTTP/1.1 200 OK\r\n\r\n", "blah ".repeat(999)));

    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
  }

  @Test
  void anAnswerThatTricklesRunsIntoTheTimeout() {
    Script trickle =
        out -> {
          out.write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
          while (true) {
            out.write('.');
            LockSupport.parkNanos(20_000_000);
          }
        };

    assertThat(failureOfOneRow("400ms", trickle)).startsWith("410|").contains("timeout of 400 ms");
  }

  @ParameterizedTest
  @ValueSource(strings = {"X-More: yes\r\n", "one line", "\r\n folded"})
  void endlessHeadersBreakOffTheExchange(String again) {
    assertThat(failureOfOneRow("30s", endless("HTTP/1.1 200 OK\r\nX-First: yes", again)))
        .startsWith("410|")
        .contains("broke off");
  }

  @Test
  void endlessInterimAnswersRunIntoTheTimeout() {
    assertThat(failureOfOneRow("400ms", endless("", "HTTP/1.1 102 Processing\r\n\r\n")))
        .startsWith("410|")
        .contains("timeout");
  }

  @Test
  void anAnswerThatIsNotHttpIsAFailedAttempt() {
    assertThat(failureOfOneRow("30s", out -> out.write("SSH-2.0\0\r\n\r\n".getBytes(UTF_8))))
        .startsWith("410|");
  }

  @Test
  void binaryAndNulReachTheLogAndTheExportAsText() {
    byte[] noise = new byte[3000];
    new Random(1).nextBytes(noise);

    String failure =
        failureOfOneRow(
            "30s",
            out -> {
              out.write("HTTP/1.1 422 No\r\n\r\nbad\0byte\\.\n".getBytes(UTF_8));
              out.write(noise);
            });

    assertThat(failure).startsWith("422|bad\uFFFDbyte\\.\n");
    assertThat(rig.exported(Faults.runs(rig).get(0)).get(0).getString("error_reason"))
        .isEqualTo(failure.substring("422|".length()));
  }

  @Test
  void hugeErrorsToManyRequestsFitASmallHeap() {
    define(
        200,
        "backoff: 2s\nmax_attempts: 2",
        endless(
            "HTTP/1.1 503 No\r\nContent-Length: 9000000000\r\n\r\n", "€\u001b[2J".repeat(9999)));

    Rig.Output output = rig.launch(Map.of("JAVA_OPTS", "-Xmx96m"), "run", Rig.ID).finish();

    assertThat(output.code()).as(output.out()).isEqualTo(1);
    assertThat(output.err())
        .contains("fails every request")
        .doesNotContain("\u001b")
        .hasSizeLessThan(10_000);
  }

  private String failureOfOneRow(String timeout, Script script) {
    define(1, "max_attempts: 2\ntimeout: " + timeout, script);
    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
    return rig.db.rows("select error_code, error_reason from _backhaul.sync_log").get(0);
  }

  private void define(int rows, String limits, Script script) {
    rig.withCustomers(rows)
        .define(
            "base_url: http://127.0.0.1:%d\n%s".formatted(server.getLocalPort(), limits),
            TABLE + ONE_BY_ONE);
    threads.execute(() -> accept(script));
  }

  private void accept(Script script) {
    try {
      while (true) {
        Socket socket = server.accept();
        threads.execute(() -> answer(socket, script));
      }
    } catch (IOException closed) {
      // The test has ended.
    }
  }

  private static void answer(Socket socket, Script script) {
    try (socket) {
      InputStream request = socket.getInputStream();
      // The row's closing brace ends the request.
      for (int next = 0; next >= 0 && next != '}'; ) {
        next = request.read();
      }
      script.play(socket.getOutputStream());
    } catch (IOException hungUp) {
      // That is how an endless answer ends.
    }
  }

  private static Script endless(String start, String again) {
    return out -> {
      out.write(start.getBytes(UTF_8));
      byte[] bytes = again.getBytes(UTF_8);
      while (true) {
        out.write(bytes);
      }
    };
  }
}
