package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.ONE_BY_ONE;
import static io.backhaul.acceptance.Faults.eventually;
import static io.backhaul.acceptance.Faults.gap;
import static io.backhaul.acceptance.Faults.reserve;
import static io.backhaul.acceptance.Rig.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class LimitsOfADestinationTest {
  private static final List<String> FOUR = List.of(Rig.ID, "second", "third", "fourth");

  private final Rig rig = new Rig();
  private final FakeApi api = rig.api;
  private final Semaphore answers = new Semaphore(0);
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger mostInFlight = new AtomicInteger();

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void fourConnectionsShareOneRate() throws IOException {
    defineFour(6, "rate_limit: 10/s");
    long before = System.nanoTime();

    assertThat(runFour().map(CompletableFuture::join)).allMatch(Run::passed);

    List<Request> requests = api.requests();
    assertThat(requests).hasSize(24);
    assertThat(Duration.ofNanos(requests.get(23).nanos() - before).toMillis())
        .isGreaterThanOrEqualTo(2300);
  }

  @Test
  void fourProcessesOnOneHomeShareOneRateAndOneConcurrency() throws Exception {
    defineFour(10, "rate_limit: 10/s\nconcurrency: 4");
    holdAnswers();
    List<Launched> processes = FOUR.stream().map(id -> rig.launch(Map.of(), "run", id)).toList();
    eventually(() -> statuses().equals(Set.of(Status.PROCESSING)) && inFlight.get() >= 4);
    staysTrue(() -> inFlight.get() == 4);

    long opened = System.nanoTime();
    answers.release(40);

    assertThat(processes).allSatisfy(it -> assertThat(it.finish().code()).isZero());
    assertThat(mostInFlight).hasValue(4);
    assertThat(api.requests()).hasSize(40);
    assertThat(Duration.ofNanos(api.requests().get(39).nanos() - opened).toMillis())
        .isGreaterThanOrEqualTo(3400);
  }

  @Test
  void fourConnectionsShareOneConcurrency() throws IOException {
    defineFour(20, "concurrency: 3");
    holdAnswers();
    List<CompletableFuture<Run>> runs = runFour().toList();
    eventually(() -> statuses().equals(Set.of(Status.PROCESSING)) && inFlight.get() >= 3);

    answers.release(80);

    assertThat(runs).allMatch(run -> run.join().passed());
    assertThat(mostInFlight).hasValue(3);
  }

  @Test
  void retryAfterInSecondsHoldsBackEveryConnection() throws IOException {
    defineFour(3, "concurrency: 1");
    busyOnce("2");

    assertThat(runFour().map(CompletableFuture::join)).allMatch(Run::passed);

    assertThat(gap(api.requests().get(0), api.requests().get(1)).toMillis())
        .isGreaterThanOrEqualTo(2000);
  }

  @Test
  void retryAfterHoldsBackAnotherHostOfTheSameHome() throws IOException {
    defineFour(1, "");
    busyOnce("3");
    CompletableFuture<Run> first = rig.driveInBackground(reserve(rig, Rig.ID));
    eventually(() -> api.requests().size() == 1);
    staysTrue(() -> api.requests().size() == 1);

    assertThat(rig.cli("run", "second").code()).isZero();

    assertThat(first.join().passed()).isTrue();
    assertThat(gap(api.requests().get(0), api.requests().get(1)).toMillis())
        .isGreaterThanOrEqualTo(3000);
  }

  @Test
  void retryAfterAsADateIsWaitedOut() {
    rig.withCustomers(1).define(TABLE + ONE_BY_ONE);
    List<Instant> dates = new CopyOnWriteArrayList<>();
    api.behave(
        request -> {
          if (!dates.isEmpty()) {
            dates.add(Instant.now());
            return api.apply(request);
          }
          dates.add(Instant.now().plusSeconds(2).truncatedTo(ChronoUnit.SECONDS));
          String date =
              DateTimeFormatter.RFC_1123_DATE_TIME.format(dates.get(0).atOffset(ZoneOffset.UTC));
          return new Answer(503, "", Map.of("Retry-After", date));
        });

    assertThat(rig.run().passed()).isTrue();
    assertThat(dates).hasSize(2).isSorted();
  }

  @Test
  void junkInRetryAfterFallsBackToBackoff() {
    rig.withCustomers(1).define("backoff: 400ms", TABLE + ONE_BY_ONE);
    busyOnce("soon, maybe");

    assertThat(rig.run().passed()).isTrue();
    assertThat(gap(api.requests().get(0), api.requests().get(1)).toMillis())
        .isGreaterThanOrEqualTo(200);
  }

  @Test
  void aWaitOfADayEndsTheRunAndSaysWhenToComeBack() {
    rig.withCustomers(50).define("concurrency: 1", TABLE + ONE_BY_ONE + "retry_failed: false");
    rig.clock.set(Instant.parse("2031-03-04T10:00:00Z"));
    busyOnce("86400");

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.error().orElseThrow()).contains("86400 s", "run again after 2031-03-05T10:0");
    assertThat(api.requests()).hasSize(1);
    assertThat(run.counts().unsent()).isEqualTo(50);
    api.heal();
    assertThat(rig.run().counts().succeeded()).isEqualTo(50);
  }

  @Test
  void a429HalvesTheRequestsInFlightAndSuccessesBringThemBack() {
    rig.withCustomers(200).define("backoff: 1s", TABLE + ONE_BY_ONE);
    CountDownLatch allEight = new CountDownLatch(8);
    api.behave(
        request -> {
          if (allEight.getCount() == 0) {
            return held(request);
          }
          allEight.countDown();
          allEight.await();
          return Answer.of(429, "");
        });
    CompletableFuture<Run> run = rig.driveInBackground(reserve(rig, Rig.ID));

    eventually(() -> inFlight.get() >= 4);
    staysTrue(() -> inFlight.get() == 4);
    answers.release(60);
    eventually(() -> api.records.size() == 60 && inFlight.get() == 8);
    answers.release(140);

    assertThat(run.join().passed()).isTrue();
  }

  private void defineFour(int rows, String destination) throws IOException {
    rig.withCustomers(rows);
    for (String id : FOUR) {
      Path file = rig.file(destination, TABLE + ONE_BY_ONE);
      Files.writeString(file, Files.readString(file).replace("  customers:", "  " + id + ":"));
      rig.host().definitions().apply(file, Map.of());
    }
  }

  private Stream<CompletableFuture<Run>> runFour() {
    return FOUR.stream().map(id -> rig.driveInBackground(reserve(rig, id))).toList().stream();
  }

  /** Empty until all four have a run. */
  private Set<Status> statuses() {
    List<Run> runs = Faults.runs(rig);
    return runs.size() < 4 ? Set.of() : runs.stream().map(Run::status).collect(Collectors.toSet());
  }

  private void busyOnce(String retryAfter) {
    AtomicBoolean busy = new AtomicBoolean(true);
    api.behave(
        request ->
            busy.getAndSet(false)
                ? new Answer(429, "Slow down", Map.of("Retry-After", retryAfter))
                : api.apply(request));
  }

  private void holdAnswers() {
    api.behave(this::held);
  }

  private Answer held(Request request) throws InterruptedException {
    mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    answers.acquire();
    inFlight.decrementAndGet();
    return api.apply(request);
  }

  private static void staysTrue(Callable<Boolean> condition) {
    Awaitility.await().during(Duration.ofMillis(700)).until(condition);
  }
}
