package io.backhaul.delivery;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.backhaul.definition.DestinationDefinition;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.threads.Stop;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;

/** A destination's credentials. However many requests need new ones, they are asked for once. */
final class SignIns {
  static final class SignIn {
    private final Credentials credentials;

    /** Stands for the run whose 401 made them be asked for. */
    private final Optional<Stop> renewedFor;

    private final AtomicInteger inFlight = new AtomicInteger();
    private volatile boolean accepted;

    private SignIn(Credentials credentials, Optional<Stop> renewedFor) {
      this.credentials = credentials;
      this.renewedFor = renewedFor;
    }

    /** Makes an exchange with these credentials added to the headers. */
    Response sign(Map<String, String> headers, Function<Map<String, String>, Response> exchange) {
      Map<String, String> all = new HashMap<>(headers);
      credentials.headers().forEach((name, value) -> all.put(name, value.reveal()));
      inFlight.incrementAndGet();
      try {
        Response answer = exchange.apply(all);
        if (answer.status() != 401) {
          accepted = true;
        }
        return answer;
      } finally {
        inFlight.decrementAndGet();
      }
    }

    /** Renewed a little early, so that no request goes out just as they end. */
    private Duration lifetime() {
      return credentials.lifetime().orElse(Duration.ofDays(365)).multipliedBy(9).dividedBy(10);
    }
  }

  /** Until then, whoever needs the token service is told of this failure instead. */
  private record Outage(NoAnswerException failure, long until) {}

  private static final long POLL_NANOS = 20_000_000;

  private final DestinationDefinition definition;
  private final Wire wire;
  private final Redactor redactor;
  private final ReentrantLock asking = new ReentrantLock();
  private final Cache<String, SignIn> kept =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfter(Expiry.<String, SignIn>writing((id, signIn) -> signIn.lifetime()))
          .build();
  private Optional<Outage> outage = Optional.empty();

  SignIns(DestinationDefinition definition, Wire wire, Redactor redactor) {
    this.definition = definition;
    this.wire = wire;
    this.redactor = redactor;
  }

  SignIn current(Stop stop) {
    return kept()
        .orElseGet(() -> alone(stop, () -> kept().orElseGet(() -> ask(stop, Optional.empty()))));
  }

  /** Replaces credentials that got a 401, or fails the run if that has been tried in vain. */
  void renew(SignIn used, Response refusal, boolean lastChance, Stop stop) {
    alone(
        stop,
        () -> {
          kept.asMap().remove(definition.id(), used);
          if (!lastChance && !neverWorked(used, stop)) {
            SignIn next = kept().orElseGet(() -> ask(stop, Optional.of(stop)));
            if (!next.credentials.headers().equals(used.credentials.headers())) {
              return next;
            }
          }
          throw new DestinationException(
              "Destination '%s' does not accept its credentials (HTTP 401). Correct its auth settings."
                  .formatted(definition.id()),
              refusal.body().length == 0 ? "HTTP 401 with no body" : refusal.text());
        });
  }

  private static boolean neverWorked(SignIn used, Stop stop) {
    if (!used.renewedFor.equals(Optional.of(stop))) {
      return false;
    }
    // A 401 can overtake the answer to an earlier request that the same token was good for.
    while (!used.accepted && used.inFlight.get() > 0) {
      stop.sleep(POLL_NANOS);
    }
    return !used.accepted;
  }

  private Optional<SignIn> kept() {
    return Optional.ofNullable(kept.getIfPresent(definition.id()));
  }

  /** A run that is canceled does not wait for another run's turn to end. */
  private SignIn alone(Stop stop, Supplier<SignIn> work) {
    stop.interruptibly(
        () -> {
          while (!asking.tryLock(POLL_NANOS, TimeUnit.NANOSECONDS)) {
            stop.check();
          }
        });
    try {
      stop.check();
      return work.get();
    } catch (SyncException e) {
      if (!(e instanceof NoAnswerException)) {
        // Within the turn, so that the run's other requests do not each try the same.
        stop.fail(e);
      }
      throw e;
    } finally {
      asking.unlock();
    }
  }

  private SignIn ask(Stop stop, Optional<Stop> renewedFor) {
    if (outage.isPresent() && outage.get().until() - System.nanoTime() > 0) {
      throw outage.get().failure();
    }
    Credentials credentials = definition.service().signIn(request -> exchange(request, stop));
    redactor.addIssued(credentials.headers().values());
    SignIn signIn = new SignIn(credentials, renewedFor);
    kept.put(definition.id(), signIn);
    return signIn;
  }

  private Response exchange(Request request, Stop stop) {
    Response answer;
    try {
      answer = wire.exchange(request, Map.of(), stop);
    } catch (NoAnswerException e) {
      stop.check();
      throw unavailable(String.valueOf(e.getMessage()), Duration.ZERO);
    }
    int status = answer.status();
    if (Backoff.passing(status)) {
      // Without the body, which may hold a secret that is not known yet.
      throw unavailable(
          "%s answered HTTP %d.".formatted(request.url().getAuthority(), status),
          answer.retryAfter());
    }
    return answer;
  }

  private NoAnswerException unavailable(String why, Duration asked) {
    var failure = new NoAnswerException("The token service is unavailable: " + why, asked);
    long until = System.nanoTime() + Backoff.pause(definition.limits(), asked).toNanos();
    outage = Optional.of(new Outage(failure, until));
    return failure;
  }
}
