package io.backhaul.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.sync.OwedRow;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** The client that a plugin is lent for one attempt at one batch. */
final class BatchHttp implements Http {
  private final Delivery.Job job;
  private final Batch batch;
  private final List<Capture.Traffic> traffic = new ArrayList<>(1);
  private final Map<OwedRow, Capture.Traffic> excerpts = new LinkedHashMap<>();

  /** How many requests left this process. */
  int sent;

  BatchHttp(Delivery.Job job, Batch batch) {
    this.job = job;
    this.batch = batch;
  }

  @Override
  public Response send(Request request) {
    return job.client()
        .send(request, Map.of("Idempotency-Key", key(request)), new Watcher(request), job.stop());
  }

  @Override
  public Response poll(Request request) {
    int before = traffic.size() - 1;
    Response answer = job.client().persist(request, new Watcher(request), job.stop());
    if (before >= 0
        && traffic.get(before).request().method().equals(request.method())
        && traffic.get(before).request().url().equals(request.url())
        && traffic.get(before).response().filter(Response::successful).isPresent()) {
      traffic.remove(before);
    }
    return answer;
  }

  @Override
  public void pause(Duration time) {
    job.stop().sleep(time.toNanos());
  }

  @Override
  public void excerpt(Change change, byte[] part) {
    excerpts.put((OwedRow) change, traffic.get(traffic.size() - 1).showing(part));
  }

  /** Hands the exchanges over for the debugger, now that it is known whether they failed rows. */
  void capture(boolean failed) {
    job.capture().record(batch, traffic, failed);
    excerpts.forEach(
        (row, part) -> job.capture().record(batch.part(List.of(row)), List.of(part), failed));
  }

  private final class Watcher implements DestinationClient.Observer {
    private final Request request;
    private Instant startedAt = Instant.EPOCH;
    private long started;

    Watcher(Request request) {
      this.request = request;
    }

    @Override
    public void sending() {
      job.lease().run();
      sent++;
      startedAt = job.clock().instant();
      started = System.nanoTime();
    }

    @Override
    public void ended(
        Map<String, String> added, Optional<Response> answer, Optional<String> failure) {
      traffic.add(
          new Capture.Traffic(
              request, added, startedAt, System.nanoTime() - started, answer, failure));
    }
  }

  /** Positions are part of it, since two rows may map to the very same request. */
  private String key(Request request) {
    ByteBuffer positions = ByteBuffer.allocate(Integer.BYTES * (batch.rows.size() + 1));
    positions.putInt(batch.rows.size());
    for (OwedRow row : batch.rows) {
      positions.putInt(row.position());
    }
    MessageDigest digest = DigestUtils.getSha256Digest();
    digest.update(positions.array());
    digest.update(
        (job.run().runId() + " " + request.method() + " " + request.url() + " ").getBytes(UTF_8));
    ByteBuffer hash = ByteBuffer.wrap(digest.digest(request.body()));
    // Some services insist on a well-formed version 4 UUID.
    return new UUID((hash.getLong() & ~0xf000L) | 0x4000, (hash.getLong() >>> 2) | Long.MIN_VALUE)
        .toString();
  }
}
