package io.backhaul.fakes.hubspot;

import io.backhaul.fakes.hubspot.Call.Kind;
import io.backhaul.spi.Json;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * A HubSpot account that any HTTP server can serve, with contacts, companies, deals and a custom
 * object called workspaces. Each has the unique property external_id. Thread-safe.
 */
public class HubSpotAccount {
  /** To be sent after the delay. */
  public record Answer(int status, Map<String, String> headers, String body, Duration delay) {}

  public static final String KEY = "pat-fake-service-key";
  public static final String CLIENT_ID = "fake-client";
  public static final String CLIENT_SECRET = "fake-client-secret";
  public static final String REFRESH_TOKEN = "fake-refresh-token";

  private final Map<Kind, Integer> calls = new EnumMap<>(Kind.class);
  private Routes routes = new Routes();
  private Function<Call, Optional<Mishap>> mishaps = call -> Optional.empty();
  private Duration latency = Duration.ZERO;

  /** Becomes a new, empty account with the usual quirks and no limit to speak of. */
  public synchronized void reset() {
    routes = new Routes();
    mishaps = call -> Optional.empty();
    latency = Duration.ZERO;
    calls.clear();
  }

  /** Set these before there are records. */
  public synchronized void set(Quirk quirk, boolean on) {
    if (on) {
      routes.portal.quirks.add(quirk);
    } else {
      routes.portal.quirks.remove(quirk);
    }
  }

  public synchronized void define(String object, Property property) {
    table(object).properties.put(property.name(), property);
  }

  public synchronized void undefine(String object, String property) {
    table(object).properties.remove(property);
  }

  /** Adds a record that a user made a year ago, and returns its id. */
  public synchronized String seed(String object, Map<String, String> properties) {
    return seed(object, properties, Duration.ofDays(365), "CRM_UI", "userId:7");
  }

  /** Adds a record that another integration has made just now. */
  public synchronized String seedByAnotherApp(String object, Map<String, String> properties) {
    return seed(object, properties, Duration.ZERO, "INTEGRATION", "999");
  }

  /** As a user would. */
  public synchronized void archive(String object, String id) {
    table(object).remove(id);
  }

  /** As a user would, with a label or an empty one. */
  public synchronized void link(String id, String otherId, String label) {
    routes.associations.link(id, otherId, label);
  }

  /** Each record's properties that have a value. Its id is hs_object_id. */
  public synchronized List<Map<String, String>> records(String object) {
    return table(object).rows.values().stream().map(Table.Row::values).toList();
  }

  public synchronized Optional<Map<String, String>> find(
      String object, String unique, String value) {
    return table(object).find(unique, value).map(Table.Row::values);
  }

  /** The ids of the records of an object that this record is associated with. */
  public synchronized List<String> linked(String id, String object) {
    return routes.associations.linked(id, table(object));
  }

  /** With those that were refused. */
  public synchronized Map<Kind, Integer> calls() {
    return Map.copyOf(calls);
  }

  public synchronized int calls(Kind kind) {
    return calls.getOrDefault(kind, 0);
  }

  public synchronized void forgetCalls() {
    calls.clear();
  }

  /** How many calls have met a limit, and got 429. */
  public synchronized int throttled() {
    return routes.gate.throttled;
  }

  /** The window rolls. HubSpot's is ten seconds. */
  public synchronized void limitRate(int most, Duration window) {
    routes.gate.burst = most;
    routes.gate.window = window;
  }

  public synchronized void limitDaily(long most, long used) {
    routes.gate.daily = most;
    routes.gate.usedToday = used;
  }

  public synchronized void answerAfter(Duration delay) {
    latency = delay;
  }

  public synchronized void setClockAhead(Duration ahead) {
    routes.portal.clockAhead = ahead;
  }

  public synchronized void issueTokensFor(Duration lifetime) {
    routes.gate.tokenLifetime = lifetime;
  }

  public synchronized void expireTokens() {
    routes.gate.tokens.clear();
  }

  public synchronized void refuseRefresh(boolean refuses) {
    routes.gate.refusesRefresh = refuses;
  }

  /** Asked about each call that has passed the limits, one at a time. It may change the fake. */
  public synchronized void onCall(Function<Call, Optional<Mishap>> hook) {
    mishaps = hook;
  }

  /** Replaces the hook with one for the next call of this kind alone. */
  public void onNext(Kind kind, Mishap mishap) {
    AtomicBoolean spent = new AtomicBoolean();
    onCall(call -> Optional.of(mishap).filter(it -> call.kind() == kind && !spent.getAndSet(true)));
  }

  private String seed(
      String object, Map<String, String> properties, Duration age, String source, String by) {
    Table.Row blank = routes.portal.blank(routes.portal.now().minus(age), source, by);
    Map<String, String> values = new HashMap<>(blank.values());
    values.putAll(properties);
    table(object).put(new Table.Row(blank.id(), blank.createdAt(), Map.copyOf(values)));
    return blank.id();
  }

  private Table table(String object) {
    return routes.portal.tables.stream()
        .filter(it -> it.name.equals(object))
        .findFirst()
        .orElseThrow();
  }

  /** Empty if the connection is to be dropped. */
  public synchronized Optional<Answer> answer(
      String method, String path, String authorization, String body) {
    Map<String, String> headers = new HashMap<>();
    Optional<Routes.Route> route = Routes.match(method, path, body);
    if (route.isEmpty()) {
      return respond(404, headers, "Resource not found");
    }
    Call call = route.get().call();
    calls.merge(call.kind(), 1, Integer::sum);
    Mishap mishap = null;
    Reply reply;
    try {
      if (call.kind() != Kind.TOKEN && call.kind() != Kind.TOKEN_INFO) {
        String bearer = authorization.replaceFirst("^Bearer ", "");
        routes.gate.admit(bearer, routes.portal.quirks.contains(Quirk.RETRY_AFTER_ON_429), headers);
      }
      mishap = mishaps.apply(call).orElse(null);
      if (mishap instanceof Mishap.Answered answered) {
        headers.putAll(answered.headers());
        return respond(answered.status(), headers, answered.body());
      }
      if (mishap instanceof Mishap.Dropped dropped && !dropped.applied()) {
        return Optional.empty();
      }
      Optional<String> overlooked =
          mishap instanceof Mishap.Overlooked it ? Optional.of(it.id()) : Optional.empty();
      reply = routes.apply(route.get(), id -> overlooked.equals(Optional.of(id)));
    } catch (RefusalException refusal) {
      reply = new Reply(refusal.status, refusal.error());
    }
    return mishap instanceof Mishap.Dropped
        ? Optional.empty()
        : respond(reply.status(), headers, Json.text(reply.body()));
  }

  private Optional<Answer> respond(int status, Map<String, String> headers, String body) {
    headers.putIfAbsent("Content-Type", "application/json;charset=utf-8");
    headers.putIfAbsent(
        "Date",
        DateTimeFormatter.RFC_1123_DATE_TIME.format(routes.portal.now().atOffset(ZoneOffset.UTC)));
    return Optional.of(new Answer(status, headers, body, latency));
  }
}
