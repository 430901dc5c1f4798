package io.backhaul.api;

import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import io.javalin.http.HttpStatus;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes a table of routes in OpenAPI 3.1. */
final class OpenApi {
  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{([a-z]+)}");

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  static JsonObject of(List<Route> routes) {
    return new OpenApi().document(routes);
  }

  private JsonObject document(List<Route> routes) {
    Map<String, Map<String, JsonObject>> paths = new LinkedHashMap<>();
    for (Route route : routes) {
      paths
          .computeIfAbsent(route.path(), unused -> new LinkedHashMap<>())
          .put(method(route), operation(route));
    }
    return Json.object()
        .add("openapi", "3.1.0")
        .add("info", Json.object().add("title", "Backhaul").add("version", "1"))
        .add("paths", Records.toJson(paths))
        .add(
            "components",
            Json.object()
                .add("schemas", schemas.named())
                .add(
                    "securitySchemes",
                    Json.object()
                        .add("token", Schemas.typed("http").add("scheme", "bearer"))
                        .add(
                            "session",
                            Schemas.typed("apiKey").add("in", "cookie").add("name", Gate.COOKIE))))
        .build();
  }

  private JsonObject operation(Route route) {
    String[] words = route.path().replace(Route.API, "").substring(1).split("[^a-z0-9]+", -1);
    JsonArrayBuilder security = Json.array();
    if (route.rule().role().isPresent()) {
      Stream.of("token", "session")
          .forEach(it -> security.add(Json.object().add(it, Json.array())));
    }
    JsonObjectBuilder operation =
        Json.object()
            .add(
                "operationId", (method(route) + "_" + String.join("_", words)).replaceAll("_$", ""))
            .add("tags", Json.array().add(words[0]))
            .add("summary", route.summary())
            .add("description", route.rule().describe())
            .add("security", security)
            .add("parameters", parameters(route))
            .add("responses", responses(route));
    route
        .body()
        .ifPresent(
            shape ->
                operation.add(
                    "requestBody",
                    Json.object().add("content", content(Map.of(Route.JSON, shape)))));
    return operation.build();
  }

  private static JsonArrayBuilder parameters(Route route) {
    JsonArrayBuilder parameters = Json.array();
    for (MatchResult name : PATH_PARAMETER.matcher(route.path()).results().toList()) {
      parameters.add(parameter(name.group(1), "path", true).add("schema", Schemas.typed("string")));
    }
    for (Parameter<?> it : route.parameters()) {
      parameters.add(
          parameter(it.name(), it.header() ? "header" : "query", it.mandatory())
              .add("description", it.description())
              .add("schema", it.schema()));
    }
    return parameters;
  }

  private static JsonObjectBuilder parameter(String name, String place, boolean required) {
    return Json.object().add("name", name).add("in", place).add("required", required);
  }

  private JsonObjectBuilder responses(Route route) {
    JsonObjectBuilder responses = Json.object();
    for (int status : route.statuses()) {
      responses.add(
          Integer.toString(status),
          response(HttpStatus.forStatus(status).getMessage(), route.content()));
    }
    return responses.add(
        "default", response("A problem", Map.of(Problem.MEDIA_TYPE, Schemas.of(Problem.class))));
  }

  private JsonObjectBuilder response(String description, Map<String, Schemas.Shape> shapes) {
    return Json.object().add("description", description).add("content", content(shapes));
  }

  private JsonObjectBuilder content(Map<String, Schemas.Shape> shapes) {
    JsonObjectBuilder content = Json.object();
    new TreeMap<>(shapes)
        .forEach(
            (type, shape) -> content.add(type, Json.object().add("schema", shape.in(schemas))));
    return content;
  }

  private static String method(Route route) {
    return route.method().name().toLowerCase(Locale.ROOT);
  }
}
