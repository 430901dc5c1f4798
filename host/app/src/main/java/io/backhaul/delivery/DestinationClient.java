package io.backhaul.delivery;

import io.backhaul.definition.DestinationDefinition;
import io.backhaul.definition.DestinationDefinition.Limits;
import io.backhaul.definition.MappedField;
import io.backhaul.definition.Pipeline;
import io.backhaul.plugin.Watch;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.store.Store;
import io.backhaul.threads.Stop;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** One destination's connections, credentials and limits, shared by all that send to it. */
public final class DestinationClient {
  /** Follows a request through its exchanges: one, or more if the credentials were renewed. */
  interface Observer {
    Observer NONE = new Observer() {};

    /** Called once it is this request's turn. May throw to keep it from being sent. */
    default void sending() {}

    /** With the headers that the host added, and the answer or why there was none. */
    default void ended(
        Map<String, String> added, Optional<Response> answer, Optional<String> failure) {}
  }

  private static final int MOST_RENEWALS = 20;

  final DestinationDefinition definition;
  final Throttle throttle;
  final Wire wire;
  private final Pace pace;
  private final Redactor redactor;
  private final SignIns signIns;
  private final RequestCounts requests;

  DestinationClient(
      DestinationDefinition definition, RequestCounts requests, Store store, Clock clock) {
    this.requests = requests;
    this.definition = definition;
    pace = new Pace(store, definition.id(), definition.limits().requestInterval());
    throttle =
        new Throttle(
            definition.limits().concurrency(),
            pace,
            new Share(store, definition.id(), definition.limits().concurrency()));
    wire = new Wire(definition, clock);
    redactor = new Redactor().add(definition.secrets());
    signIns = new SignIns(definition, wire, redactor);
  }

  /** Knows the definition's secrets, and every credential issued since. */
  public Redactor redactor() {
    return redactor;
  }

  /** Asks the plugin to try the address and the credentials. */
  public String check() {
    Stop stop = new Stop();
    return redactor.reason(
        redacting(
            () ->
                definition
                    .service()
                    .check(request -> send(request, Map.of(), Observer.NONE, stop))));
  }

  /** The same connection, with what only the service knows of its target. */
  public Pipeline open(Pipeline pipeline, Stop stop) {
    List<List<String>> fields =
        pipeline.connection().mapping().stream().map(MappedField::path).toList();
    return pipeline.with(ask(http -> pipeline.target().open(http, fields), stop));
  }

  /** Lends a client for requests that change nothing, which it can therefore try again. */
  public <T> T ask(Function<Http, T> question, Stop stop) {
    return redacting(
        () ->
            Watch.over(
                stop, () -> question.apply(request -> persist(request, Observer.NONE, stop))));
  }

  Response persist(Request request, Observer observer, Stop stop) {
    Limits limits = definition.limits();
    for (int attempt = 1; ; attempt++) {
      boolean last = attempt == limits.maxAttempts();
      Duration asked;
      try {
        Response answer = send(request, Map.of(), observer, stop);
        asked = answer.retryAfter();

        if (last || !Backoff.passing(answer.status()) || asked.compareTo(limits.maxWait()) > 0) {
          return answer;
        }
      } catch (NoAnswerException e) {
        if (last) {
          throw e;
        }
        asked = Backoff.pause(limits, e.asked);
      }
      stop.sleep(Math.max(asked.toNanos(), Backoff.after(limits, attempt).toNanos()));
    }
  }

  private <T> T redacting(Supplier<T> work) {
    try {
      return work.get();
    } catch (SyncException e) {
      throw new SyncException(redactor.reason(String.valueOf(e.getMessage())), e);
    }
  }

  void close() {
    wire.close();
    throttle.leave();
  }

  /** Sends within the limits. After a 401 it signs in again, unless it has only just done so. */
  Response send(Request request, Map<String, String> headers, Observer observer, Stop stop) {
    for (int renewals = 0; ; renewals++) {
      SignIns.SignIn used;
      Response answer;
      boolean succeeded = false;
      // Before the wait, so that turns do not bunch up behind it, and after, as a token may expire.
      signIns.current(stop);
      throttle.acquire(stop);
      try {
        used = signIns.current(stop);
        answer = used.sign(headers, all -> exchange(request, all, observer, stop));
        succeeded = answer.successful();
        definition.service().allowedInterval(answer).ifPresent(pace::allow);
        if (answer.status() == 429 || (answer.status() >= 500 && !answer.retryAfter().isZero())) {
          // Before the turn is given up, so that no other request slips out in between.
          throttle.slowDown(Backoff.pause(definition.limits(), answer.retryAfter()));
        }
      } finally {
        throttle.release(succeeded);
      }
      if (answer.status() != 401) {
        return answer;
      }
      signIns.renew(used, answer, renewals == MOST_RENEWALS, stop);
    }
  }

  private Response exchange(
      Request request, Map<String, String> added, Observer observer, Stop stop) {
    observer.sending();
    try {
      Response answer = wire.exchange(request, added, stop);
      requests.answered(answer.status());
      observer.ended(added, Optional.of(answer), Optional.empty());
      return answer;
    } catch (NoAnswerException e) {
      requests.unanswered();
      observer.ended(added, Optional.empty(), Optional.ofNullable(e.getMessage()));
      throw e;
    }
  }
}
