package io.backhaul.delivery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.backhaul.definition.DestinationDefinition;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.store.Store;
import io.backhaul.sync.Stop;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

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

  private static final class SignIn {
    final Credentials credentials;
    volatile boolean accepted;

    SignIn(Credentials credentials) {
      this.credentials = credentials;
    }

    /** Renewed a little early, so that no request goes out just as they end. */
    Duration lifetime() {
      return credentials.lifetime().orElse(Duration.ofDays(365)).multipliedBy(9).dividedBy(10);
    }
  }

  private static final int MOST_RENEWALS = 20;

  final DestinationDefinition definition;
  final Throttle throttle;
  final Wire wire;
  private final Redactor redactor;
  private final Cache<String, SignIn> signIns =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfter(Expiry.<String, SignIn>creating((id, signIn) -> signIn.lifetime()))
          .build();

  DestinationClient(DestinationDefinition definition, Store store, Clock clock) {
    this.definition = definition;
    throttle =
        new Throttle(
            definition.limits().concurrency(),
            definition.limits().requestInterval().map(it -> new Pace(store, definition.id(), it)));
    wire = new Wire(definition, clock);
    redactor = new Redactor().add(definition.secrets());
  }

  /** Knows the definition's secrets, and every credential issued since. */
  public Redactor redactor() {
    return redactor;
  }

  /** Asks the plugin to try the address and the credentials. */
  public String check() {
    Stop stop = new Stop();
    try {
      return redactor.reason(
          definition.service().check(request -> send(request, Map.of(), Observer.NONE, stop)));
    } catch (SyncException e) {
      throw new SyncException(redactor.reason(String.valueOf(e.getMessage())), e);
    }
  }

  /** Sends within the limits. After a 401 it signs in again, unless it has only just done so. */
  Response send(Request request, Map<String, String> headers, Observer observer, Stop stop) {
    for (int renewals = 0; ; renewals++) {
      SignIn used;
      Response answer;
      boolean succeeded = false;
      throttle.acquire(stop);
      try {
        used = signIn(stop);
        Map<String, String> all = new HashMap<>(headers);
        used.credentials.headers().forEach((name, value) -> all.put(name, value.reveal()));
        answer = exchange(request, all, observer, stop);
        succeeded = answer.successful();
        if (answer.status() == 429 || (answer.status() >= 500 && !answer.retryAfter().isZero())) {
          // Before the turn is given up, so that no other request slips out in between.
          throttle.slowDown(Backoff.pause(definition.limits(), answer.retryAfter()));
        }
      } finally {
        throttle.release(succeeded);
      }
      if (answer.status() != 401) {
        used.accepted = true;
        return answer;
      }
      signIns.asMap().remove(definition.id(), used);
      if ((renewals > 0 && !used.accepted)
          || renewals == MOST_RENEWALS
          || signIn(stop).credentials.headers().equals(used.credentials.headers())) {
        throw new DestinationException(
            "Destination '%s' does not accept its credentials (HTTP 401). Correct its auth settings."
                .formatted(definition.id()),
            answer.text());
      }
    }
  }

  private Response exchange(
      Request request, Map<String, String> added, Observer observer, Stop stop) {
    observer.sending();
    try {
      Response answer = wire.exchange(request, added, stop);
      observer.ended(added, Optional.of(answer), Optional.empty());
      return answer;
    } catch (NoAnswerException e) {
      observer.ended(added, Optional.empty(), Optional.ofNullable(e.getMessage()));
      throw e;
    }
  }

  private SignIn signIn(Stop stop) {
    return signIns.get(
        definition.id(),
        id -> {
          Credentials credentials =
              definition.service().signIn(request -> wire.exchange(request, Map.of(), stop));
          redactor.add(credentials.headers().values());
          return new SignIn(credentials);
        });
  }
}
