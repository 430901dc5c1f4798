package io.backhaul.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.concurrent.atomic.LongAdder;

/**
 * An HTTP endpoint on loopback that tallies rows, whose first field must be {@code id}. It shares
 * the cores with what is measured, so it parses no more than that.
 */
final class Sink {
  /** The target setting that reads this sink's rejections. */
  static final String ROW_ERRORS = "row_errors: {path: errors, key: id, message: detail}";

  private static final String ROW = "{\"id\":";
  private static final String LENGTH = "\r\nContent-Length: ";
  private static final byte[] ACCEPTED = answer("{}");

  private final ServerSocket server = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
  private final LongAdder rows = new LongAdder();
  private final LongAdder sumOfIds = new LongAdder();
  private final LongAdder requests = new LongAdder();
  private final LongAdder bytes = new LongAdder();
  private volatile int rejectedPercent;
  private volatile int delayMillis;

  Sink() throws IOException {
    spawn(this::accept);
  }

  int port() {
    return server.getLocalPort();
  }

  /** From now on, rejects each row for which {@code id % 100 < percent}. */
  void reject(int percent) {
    rejectedPercent = percent;
  }

  /** From now on, waits this long before each answer. */
  void delay(int millis) {
    delayMillis = millis;
  }

  /** All that has ever arrived, accepted or not. */
  Traffic traffic() {
    return new Traffic(requests.sum(), bytes.sum());
  }

  /** The rows accepted since the last call. */
  Tally take() {
    return new Tally(rows.sumThenReset(), sumOfIds.sumThenReset());
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        spawn(() -> serve(socket));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      Requests incoming = new Requests(socket.getInputStream());
      while (true) {
        byte[] answer = receive(incoming.nextBody());
        if (delayMillis > 0) {
          Thread.sleep(delayMillis);
        }
        socket.getOutputStream().write(answer);
      }
    } catch (EOFException | SocketException closed) {
      // The client is done with this connection.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] receive(String body) {
    StringJoiner errors = new StringJoiner(",", "{\"errors\":[", "]}").setEmptyValue("");
    long count = 0;
    long sum = 0;
    for (int at = body.indexOf(ROW); at >= 0; at = body.indexOf(ROW, at + 1)) {
      long id = number(body, at + ROW.length());
      if (id % 100 < rejectedPercent) {
        errors.add(ROW + id + ",\"detail\":\"The email address is not deliverable\"}");
      } else {
        count++;
        sum += id;
      }
    }
    requests.increment();
    bytes.add(body.length());
    rows.add(count);
    sumOfIds.add(sum);
    return errors.length() == 0 ? ACCEPTED : answer(errors.toString());
  }

  private static long number(String text, int from) {
    long number = 0;
    for (int at = from; Character.isDigit(text.charAt(at)); at++) {
      number = number * 10 + text.charAt(at) - '0';
    }
    return number;
  }

  private static byte[] answer(String json) {
    return ("HTTP/1.1 200 OK\r\nContent-Type: application/json" + LENGTH + json.length())
        .concat("\r\n\r\n" + json)
        .getBytes(ISO_8859_1);
  }

  private static void spawn(Runnable work) {
    Thread thread = new Thread(work, "sink");
    thread.setDaemon(true);
    thread.start();
  }

  /** The requests of a client that states each length, and waits for each answer. */
  private static final class Requests {
    private static final int LONGEST_HEAD = 2048;

    private final InputStream in;
    private byte[] buffer = new byte[1 << 16];
    private int filled;

    Requests(InputStream in) {
      this.in = in;
    }

    /** As Latin-1, whose searches the JVM does with vector instructions. */
    String nextBody() throws IOException {
      filled = 0;
      String head;
      int headEnd;
      do {
        read();
        head = new String(buffer, 0, Math.min(filled, LONGEST_HEAD), ISO_8859_1);
        headEnd = head.indexOf("\r\n\r\n");
      } while (headEnd < 0 && filled < LONGEST_HEAD);
      if (headEnd < 0 || !head.contains(LENGTH)) {
        throw new IOException("The sink needs a short head with a Content-Length");
      }
      int start = headEnd + 4;
      int length = (int) number(head, head.indexOf(LENGTH) + LENGTH.length());
      if (start + length > buffer.length) {
        buffer = Arrays.copyOf(buffer, 2 * (start + length));
      }
      while (filled < start + length) {
        read();
      }
      return new String(buffer, start, length, ISO_8859_1);
    }

    private void read() throws IOException {
      int count = in.read(buffer, filled, buffer.length - filled);
      if (count < 0) {
        throw new EOFException();
      }
      filled += count;
    }
  }
}
