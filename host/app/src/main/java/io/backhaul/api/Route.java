package io.backhaul.api;

import io.javalin.http.HandlerType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One operation of the API. Dispatch, access checks, input checks and OpenAPI all come from it.
 *
 * <pre>{@code
 * Route.get("/runs/{id}/row", Rule.onRun(Role.VIEWER).withData(), "Show one row")
 *     .with(KEY)
 *     .audited("rows.viewed")
 *     .answers(Row.class, call -> rows.find(call.run(), call.get(KEY)))
 * }</pre>
 *
 * @param audit the action under which each successful call goes in the audit trail
 * @param statuses those of success, the usual one first
 * @param content the schema of the answer in each media type
 */
record Route(
    HandlerType method,
    String path,
    Rule rule,
    String summary,
    List<Parameter<?>> parameters,
    Optional<Schemas.Shape> body,
    Optional<String> audit,
    List<Integer> statuses,
    Map<String, Schemas.Shape> content,
    Consumer<Call> handler) {

  static final String API = "/api/v1";
  static final String JSON = "application/json";

  static Draft get(String path, Rule rule, String summary) {
    return new Draft(HandlerType.GET, API + path, rule, summary);
  }

  static Draft post(String path, Rule rule, String summary) {
    return new Draft(HandlerType.POST, API + path, rule, summary);
  }

  static Draft put(String path, Rule rule, String summary) {
    return new Draft(HandlerType.PUT, API + path, rule, summary);
  }

  static Draft delete(String path, Rule rule, String summary) {
    return new Draft(HandlerType.DELETE, API + path, rule, summary);
  }

  /** A route without its handler yet. */
  static final class Draft {
    private final HandlerType method;
    private final String path;
    private final Rule rule;
    private final String summary;
    private List<Parameter<?>> parameters = List.of();
    private Optional<Schemas.Shape> body = Optional.empty();
    private Optional<String> audit = Optional.empty();
    private List<Integer> statuses = List.of(200);

    /** The path is whole, so it may lie outside {@link #API}. */
    Draft(HandlerType method, String path, Rule rule, String summary) {
      this.method = method;
      this.path = path;
      this.rule = rule;
      this.summary = summary;
    }

    /** Any other query parameter is refused. */
    Draft with(Parameter<?>... declared) {
      parameters = List.of(declared);
      return this;
    }

    /** The handler reads it with {@link Call#body}. */
    Draft takes(Class<? extends Record> type) {
      return takes(Schemas.of(type));
    }

    Draft takes(Schemas.Shape shape) {
      body = Optional.of(shape);
      return this;
    }

    /** The entry, with the path's id and the query, is stored before the answer's first byte. */
    Draft audited(String action) {
      audit = Optional.of(action);
      return this;
    }

    Draft status(Integer... ofSuccess) {
      statuses = List.of(ofSuccess);
      return this;
    }

    <T extends Record> Route answers(Class<T> type, Function<Call, T> handler) {
      return sends(Map.of(JSON, Schemas.of(type)), call -> call.json(handler.apply(call)));
    }

    <T extends Record> Route lists(Class<T> type, Function<Call, Page<T>> handler) {
      return sends(
          Map.of(JSON, Schemas.page(Schemas.of(type))), call -> call.json(handler.apply(call)));
    }

    Route does(Consumer<Call> handler) {
      return status(204).sends(Map.of(), handler.andThen(Call::begin));
    }

    /** For a handler that answers through the {@link Call} itself. */
    Route sends(Map<String, Schemas.Shape> content, Consumer<Call> handler) {
      return new Route(
          method, path, rule, summary, parameters, body, audit, statuses, content, handler);
    }
  }
}
