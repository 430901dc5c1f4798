package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.access.Caller;
import io.backhaul.access.Role;
import io.backhaul.definition.Kind;
import io.backhaul.host.Host;
import io.backhaul.json.Records;
import io.backhaul.run.Run;
import io.backhaul.spi.Json;
import io.javalin.http.Context;
import jakarta.json.JsonObject;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request, as its handler sees it. */
final class Call {
  private final Context http;
  private final Route route;
  private final Host host;
  private final Optional<Caller> caller;
  private final Map<String, List<String>> query;
  private @Nullable Run run;

  Call(Context http, Route route, Host host, Optional<Caller> caller) {
    this.http = http;
    this.route = route;
    this.host = host;
    this.caller = caller;
    query = Input.query(http.queryString());
  }

  /** Checks the rule and every parameter, and only then calls the handler. */
  void handle() {
    route.rule().check(this);
    Input.refuseUnknown(
        "query parameter",
        query.keySet(),
        route.parameters().stream().filter(it -> !it.header()).map(Parameter::name).toList());
    route.parameters().forEach(this::get);
    if (route.body().isEmpty()) {
      Input.refuseUnknown("key", body().keySet(), List.of());
    }
    http.status(route.statuses().get(0));
    route.handler().accept(this);
  }

  Context http() {
    return http;
  }

  /** Fails on a public route. */
  Caller caller() {
    return caller.orElseThrow();
  }

  /** The path's {@code id}. */
  String id() {
    return http.pathParam("id");
  }

  /** The run that the path names. Its error is not fit to show until {@link #seesData} says so. */
  Run run() {
    if (run == null) {
      run = host.runs().get(id());
    }
    return run;
  }

  /** Whether the caller has data access to the run or connection that the rule names. */
  boolean seesData() {
    return caller().has(Role.ADMIN) || sources().stream().allMatch(caller()::seesData);
  }

  /**
   * Whose data the rule's subject can show. For a run that is the source it read, and also the one
   * its connection has now, where its rows are looked up.
   */
  List<String> sources() {
    if (route.rule().subject() == Rule.Subject.SOURCE) {
      return List.of(id());
    }
    if (route.rule().subject() != Rule.Subject.RUN) {
      return List.of(source(id()));
    }
    return host.definitions().ids(Kind.CONNECTION).contains(run().connection())
        ? List.of(run().source(), source(run().connection()))
        : List.of(run().source());
  }

  <T> T get(Parameter<T> parameter) {
    return parameter
        .reader()
        .apply(
            parameter.header()
                ? Stream.ofNullable(http.header(parameter.name())).toList()
                : query.getOrDefault(parameter.name(), List.of()));
  }

  /** Can be read once. */
  JsonObject body() {
    return Input.body(http.req(), Input.MOST_BYTES);
  }

  <T extends Record> T body(Class<T> type) {
    return Input.record(body(), type);
  }

  void json(Object answer) {
    send(Route.JSON, Json.write(Records.toJson(answer)));
  }

  void send(String mediaType, String text) {
    begin();
    http.contentType(mediaType).result(text.getBytes(UTF_8));
  }

  /** Streams a file. A failure before its first byte is a problem document; a later one aborts. */
  void download(String fileName, String mediaType, Consumer<OutputStream> writer) {
    new Download(this, fileName, mediaType).send(writer);
  }

  /** Called once, when the answer is certain and none of it has been sent. */
  void begin() {
    route
        .audit()
        .ifPresent(
            action ->
                host.audit()
                    .record(
                        caller(),
                        action,
                        id(),
                        http.path() + (query.isEmpty() ? "" : "?" + http.queryString())));
  }

  String source(String connection) {
    return host.definitions().get(Kind.CONNECTION, connection).getString("source").strip();
  }
}
