package io.backhaul.delivery;

import io.backhaul.definition.DestinationDefinition;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.threads.Stop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** One HTTP exchange at a time, bounded in time and size whatever the other end does. */
final class Wire implements AutoCloseable {
  private static final int MAX_ANSWER_BYTES = 4 << 20;

  /** A CRM's list of fields runs to megabytes, however small the batches are. */
  private static final int MAX_FETCHED_BYTES = 16 << 20;

  /** Nothing but an explanation is wanted from an answer that is not a success. */
  private static final int MAX_ERROR_BYTES = 256 << 10;

  /** What all of a destination's answers in flight may take together. */
  private static final int ANSWER_BUDGET = 32 << 20;

  private record Flight(HttpUriRequestBase request, long deadline, Stop stop) {}

  private final Connections connections;
  private final Set<Flight> flights = ConcurrentHashMap.newKeySet();
  private final Duration timeout;
  private final int answerLimit;
  private final Clock clock;

  Wire(DestinationDefinition destination, Clock clock) {
    this.clock = clock;
    int concurrency = destination.limits().concurrency();
    timeout = destination.limits().timeout();
    answerLimit = Math.min(MAX_ANSWER_BYTES, ANSWER_BUDGET / concurrency);
    connections = new Connections(destination);
  }

  /** The request's own headers win over the added ones. */
  Response exchange(Request request, Map<String, String> added, Stop stop) {
    HttpUriRequestBase message = new HttpUriRequestBase(request.method(), request.url());
    message.addHeader("User-Agent", "Backhaul");
    added.forEach(message::setHeader);
    request.headers().forEach(message::setHeader);
    Flight flight = new Flight(message, System.nanoTime() + timeout.toNanos(), stop);
    flights.add(flight);
    try {
      if (request.body().length > 0) {
        byte[] body = request.gzip() ? gzip(request.body()) : request.body();
        message.setEntity(new ByteArrayEntity(body, null, request.gzip() ? "gzip" : null));
      }
      try (ClassicHttpResponse answer = connections.send(message)) {
        return read(answer, message);
      }
    } catch (IOException e) {
      throw explain(request, e, message.isCancelled());
    } catch (IllegalStateException e) {
      // This is how the client reports some of the ways in which a cancelled request ends.
      if (!message.isCancelled()) {
        throw e;
      }
      throw explain(request, e, true);
    } finally {
      flights.remove(flight);
    }
  }

  /** Ends exchanges that are overdue, as one that trickles would never time out, or unwanted. */
  void sweep() {
    long now = System.nanoTime();
    for (Flight flight : flights) {
      if (now - flight.deadline() > 0 || flight.stop().requested()) {
        flight.request().cancel();
      }
    }
  }

  @Override
  public void close() {
    connections.close();
  }

  private Response read(ClassicHttpResponse answer, HttpUriRequestBase message) throws IOException {
    Map<String, String> headers = new HashMap<>();
    for (Header header : answer.getHeaders()) {
      headers.putIfAbsent(header.getName().toLowerCase(Locale.ROOT), header.getValue());
    }
    byte[] body = new byte[0];
    boolean truncated = false;
    if (answer.getEntity() != null) {
      int most = message.getMethod().equals("GET") ? MAX_FETCHED_BYTES : answerLimit;
      int limit = answer.getCode() < 300 ? most : Math.min(answerLimit, MAX_ERROR_BYTES);
      long length = answer.getEntity().getContentLength();
      InputStream content = answer.getEntity().getContent();
      body = content.readNBytes((int) (length < 0 ? limit : Math.min(length, limit)));
      truncated = content.read() >= 0;
    }
    if (truncated) {
      // Closing an answer reads it to its end, so drop the connection under it.
      message.cancel();
      answer.setEntity(null);
    }
    String retryAfter = headers.get("retry-after");
    return new Response(
        answer.getCode(),
        headers,
        body,
        truncated,
        retryAfter == null ? Duration.ZERO : RetryAfter.parse(retryAfter, clock.instant()));
  }

  private NoAnswerException explain(Request request, Exception failure, boolean cancelled) {
    String host = request.url().getAuthority();
    if (failure instanceof UnknownHostException) {
      return new NoAnswerException(
          "The host %s is unknown. Check the destination's address.".formatted(host),
          false,
          failure);
    }
    if (failure instanceof SSLHandshakeException || failure instanceof SSLPeerUnverifiedException) {
      return new NoAnswerException(
          "TLS with %s failed: %s. If a private authority signed its certificate, set ca_certificate."
              .formatted(host, failure.getMessage()),
          false,
          failure);
    }
    if (failure instanceof ConnectException
        || failure instanceof ConnectTimeoutException
        || failure instanceof NoRouteToHostException) {
      return new NoAnswerException(
          "Cannot connect to %s (%s). Check the address, and that the service is up."
              .formatted(host, failure.getMessage()),
          false,
          failure);
    }
    String what =
        cancelled || failure instanceof SocketTimeoutException
            ? "gave no whole answer within the timeout of %d ms.".formatted(timeout.toMillis())
            : "broke off the exchange: " + failure.getMessage();
    return new NoAnswerException(host + " " + what, true, failure);
  }

  private static byte[] gzip(byte[] body) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream(body.length / 4 + 64);
    try (GZIPOutputStream out =
        new GZIPOutputStream(packed) {
          {
            def.setLevel(Deflater.BEST_SPEED);
          }
        }) {
      out.write(body);
    }
    return packed.toByteArray();
  }
}
