package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.sync.Exchange;
import io.backhaul.sync.OutcomeGroup;
import io.backhaul.sync.OwedRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides how much of a run's traffic is kept for the debugger, and clears it of secrets. Exchanges
 * that explain a failure have a larger budget of their own, so successes never crowd them out.
 */
public final class Capture {
  /** Takes what is kept, from many threads at once. */
  public interface Sink {
    void keep(Exchange exchange, boolean failed);
  }

  /**
   * An exchange as it happened.
   *
   * @param added the headers that the host added to the request's own
   */
  record Traffic(
      Request request,
      Map<String, String> added,
      Instant startedAt,
      long nanos,
      Optional<Response> response,
      Optional<String> failure) {

    /** The same, with only this part of the answer. */
    Traffic showing(byte[] part) {
      return new Traffic(
          request,
          added,
          startedAt,
          nanos,
          response.map(it -> new Response(it.status(), it.headers(), part, true, it.retryAfter())),
          failure);
    }
  }

  private record Budget(AtomicLong exchanges, AtomicLong bodyBytes) {
    Budget(long exchanges, long bodyBytes) {
      this(new AtomicLong(exchanges), new AtomicLong(bodyBytes));
    }
  }

  private static final int MOST_BODY_BYTES = 1 << 20;
  private static final int MOST_BODY_BYTES_IF_LARGE = 64 << 10;

  /** Masking looks this far past the cut, so that the cut cannot leave the start of a secret. */
  private static final int MARGIN = 16 << 10;

  private final Budget successes = new Budget(20_000, 8 << 20);
  private final Budget failures = new Budget(500_000, 128 << 20);
  private final Optional<Sink> sink;
  private final Redactor redactor;

  /** Without a sink, nothing is kept. */
  public Capture(Optional<Sink> sink, Redactor redactor) {
    this.sink = sink;
    this.redactor = redactor;
  }

  void record(Batch batch, List<Traffic> exchanges, boolean failed) {
    Budget budget = failed ? failures : successes;
    for (Traffic traffic : exchanges) {
      if (sink.isPresent() && budget.exchanges().decrementAndGet() >= 0) {
        sink.get().keep(describe(batch, traffic, budget), failed);
      }
    }
  }

  private Exchange describe(Batch batch, Traffic traffic, Budget budget) {
    Request request = traffic.request();
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(traffic.added());
    headers.putAll(request.headers());
    int most = batch.large ? MOST_BODY_BYTES_IF_LARGE : MOST_BODY_BYTES;
    return new Exchange(
        spans(batch.rows),
        batch.attempts,
        traffic.startedAt(),
        traffic.nanos() / 1_000,
        request.method(),
        redactor.mask(request.url().toString()),
        message(headers, request.body(), false, most, budget),
        traffic.response().map(Response::status),
        traffic
            .response()
            .map(it -> message(it.headers(), it.body(), it.truncated(), most, budget)),
        traffic.failure().map(redactor::reason));
  }

  private Exchange.Message message(
      Map<String, String> headers, byte[] body, boolean truncated, int most, Budget budget) {
    Map<String, String> masked = new TreeMap<>();
    headers.forEach((name, value) -> masked.put(redactor.mask(name), mask(name, value)));
    int kept = Math.min(body.length, most);
    long headerBytes = masked.values().stream().mapToLong(String::length).sum();
    boolean cut = truncated || kept < body.length;
    if (budget.bodyBytes().addAndGet(-kept - headerBytes) < 0) {
      masked.values().removeIf(value -> value.length() > 200);
      return new Exchange.Message(
          masked, Optional.of("").filter(it -> kept == 0), body.length, cut);
    }
    String text = redactor.mask(new String(body, 0, Math.min(body.length, kept + MARGIN), UTF_8));
    if (kept < body.length) {
      text = text.substring(0, Math.max(0, text.length() - MARGIN));
    }
    return new Exchange.Message(masked, Optional.of(text), body.length, cut);
  }

  private String mask(String header, String value) {
    boolean credential =
        !header.equalsIgnoreCase("Idempotency-Key") && Setting.namesCredential(header);
    return credential ? Secret.MASK : redactor.mask(value);
  }

  private static List<OutcomeGroup.Span> spans(List<OwedRow> rows) {
    List<OutcomeGroup.Span> spans = new ArrayList<>();
    int from = rows.get(0).position();
    int to = from;
    for (OwedRow row : rows) {
      if (row.position() != to) {
        spans.add(new OutcomeGroup.Span(from, to));
        from = row.position();
      }
      to = row.position() + 1;
    }
    spans.add(new OutcomeGroup.Span(from, to));
    return spans;
  }
}
