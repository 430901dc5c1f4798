package io.backhaul.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.Secret;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** The client for one call into a plugin. After some healthy requests, all meet an outage. */
final class LentClient implements Http {
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(20);

  /** Each request that met the outage. */
  final List<String> failed = new ArrayList<>();

  private final PlainClient client;
  private final Outage outage;
  private int healthy;
  private CountDownLatch meeting = new CountDownLatch(0);
  private volatile boolean returned;

  LentClient(Map<String, Secret> credentials) {
    this(credentials, Outage.DOWN, Integer.MAX_VALUE);
  }

  LentClient(Map<String, Secret> credentials, Outage outage, int healthy) {
    this.client = new PlainClient(credentials);
    this.outage = outage;
    this.healthy = healthy;
  }

  /** Holds its first request back until the other clients have one, if they can. */
  LentClient meeting(CountDownLatch others) {
    meeting = others;
    return this;
  }

  <T> T lend(Function<Http, T> call) {
    try {
      return call.apply(this);
    } finally {
      returned = true;
    }
  }

  @Override
  public Response send(Request request) {
    assertThat(returned).as("the client is used after the call that it was lent to").isFalse();
    meet();
    if (healthy-- > 0) {
      return client.send(request);
    }
    failed.add(request.method() + " " + request.url() + " " + new String(request.body(), UTF_8));
    assertThat(failed).as("requests that were sent in spite of an outage").hasSizeLessThan(100);
    return outage.answer(() -> client.send(request));
  }

  /** Cuts each wait short, as a fake's jobs take no time. */
  @Override
  public void pause(Duration time) {
    LockSupport.parkNanos(Math.min(time.toNanos(), LONGEST_PAUSE.toNanos()));
  }

  private void meet() {
    meeting.countDown();
    try {
      // A target may rightly let only one write through at a time.
      boolean unused = meeting.await(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
