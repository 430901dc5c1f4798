package io.backhaul.monitor;

import io.backhaul.definition.AlertDefinition;
import io.backhaul.definition.Definitions;
import io.backhaul.definition.Outbox;
import io.backhaul.run.Run;
import io.backhaul.run.RunLines;
import io.backhaul.run.Runs;
import io.backhaul.store.Store;
import io.backhaul.threads.Ticker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts the messages that alerts owe. Any number of processes may do so at once. */
public final class Alerts {
  private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
  private static final Duration POLL = Duration.ofMillis(500);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** After this, a process that took a message is taken to have died. */
  private static final Duration LEASE = Duration.ofMinutes(1);

  private static final long LONGEST_WAIT_SECONDS = 300;
  private static final Duration GIVE_UP = Duration.ofHours(24);

  /** How long a command stays to try again. */
  private static final Duration LINGER = Duration.ofSeconds(10);

  /** Made on first use, which spares a run with nothing to report the start of TLS. */
  private static final class Http {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
  }

  private final Store store;
  private final Definitions definitions;
  private final Runs runs;
  private final Clock clock;
  private final Optional<String> publicUrl;

  public Alerts(
      Store store,
      Definitions definitions,
      Runs runs,
      Clock clock,
      Map<String, String> environment) {
    this.store = store;
    this.definitions = definitions;
    this.runs = runs;
    this.clock = clock;
    publicUrl =
        Optional.ofNullable(environment.get("BACKHAUL_PUBLIC_URL"))
            .map(url -> url.strip().replaceFirst("/+$", ""))
            .filter(url -> !url.isEmpty());
  }

  /** For a server. */
  public Ticker start() {
    return new Ticker("alerts", Alerts::report)
        .every(POLL, () -> sendUntil(clock.instant().plus(POLL)));
  }

  /** For a process that is about to exit. Never throws, and what it cannot send stays queued. */
  public void flush() {
    try {
      sendUntil(clock.instant().plus(LINGER));
    } catch (RuntimeException e) {
      report(e);
    }
  }

  /** Returns as soon as nothing falls due before the deadline. */
  private void sendUntil(Instant deadline) {
    try {
      while (clock.instant().isBefore(deadline)) {
        Optional<Outbox.Notice> next =
            new Outbox(store.sql())
                .next().stream()
                    .filter(it -> it.due().isBefore(deadline))
                    .min(Comparator.comparing(Outbox.Notice::due));
        if (next.isEmpty()) {
          return;
        }
        Thread.sleep(Math.max(0, next.get().due().toEpochMilli() - clock.millis()));
        if (store.write(sql -> new Outbox(sql).take(next.get(), clock.instant().plus(LEASE)))) {
          attempt(next.get());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void attempt(Outbox.Notice notice) throws InterruptedException {
    Run run = runs.get(notice.run());
    Optional<AlertDefinition> alert =
        definitions.alerts().stream()
            .filter(it -> it.id().equals(notice.alert()) && it.enabled())
            .findFirst();
    Optional<String> failure =
        alert.isEmpty() ? Optional.empty() : post(alert.get(), Message.of(notice, run, publicUrl));
    Instant now = clock.instant();
    boolean again =
        failure.isPresent() && now.isBefore(run.finishedAt().orElseThrow().plus(GIVE_UP));
    long wait = Math.min(LONGEST_WAIT_SECONDS, 1L << Math.min(notice.attempts(), Integer.SIZE));
    store.write(
        sql ->
            again
                ? new Outbox(sql).postpone(notice, now.plusSeconds(wait))
                : new Outbox(sql).remove(notice));
    failure.ifPresent(
        why ->
            RunLines.about(
                run,
                () ->
                    LOG.warn(
                        "Alert {} about run {} was not delivered: {}. {}",
                        notice.alert(),
                        run.id(),
                        why,
                        again ? "It stays queued." : "It is a day old, and is dropped.")));
  }

  /** Returns why it failed, in words that hold nothing of the URL or the answer. */
  private static Optional<String> post(AlertDefinition alert, Message message)
      throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(alert.url().reveal()))
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .header("User-Agent", "Backhaul")
            .header("Idempotency-Key", message.id())
            .POST(HttpRequest.BodyPublishers.ofString(message.body(alert.format())))
            .build();
    try {
      HttpResponse<InputStream> answer =
          Http.CLIENT.send(request, HttpResponse.BodyHandlers.ofInputStream());
      // Unread, since it might never end.
      answer.body().close();
      return answer.statusCode() / 100 == 2
          ? Optional.empty()
          : Optional.of("its receiver answered " + answer.statusCode());
    } catch (IOException e) {
      return Optional.of("its receiver gave no answer (" + e.getClass().getSimpleName() + ")");
    }
  }

  private static void report(Throwable failure) {
    LOG.warn("Cannot send alerts: {}", failure.getMessage());
  }
}
