package io.backhaul.api;

import io.backhaul.host.Host;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Puts a table of routes on Javalin, and makes every other answer a problem document. */
final class Router {
  private static final Map<String, String> SECURITY_HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
              + " form-action 'self'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "X-Frame-Options",
          "DENY",
          "Referrer-Policy",
          "no-referrer",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private final Host host;
  private final Gate gate;

  Router(Host host, Gate gate) {
    this.host = host;
    this.gate = gate;
  }

  void install(List<Route> routes, JavalinConfig config) {
    config.jetty.modifyServer(jetty -> jetty.setErrorHandler(Router::refuseMalformed));
    config.jetty.modifyHttpConfiguration(http -> http.setUriCompliance(UriCompliance.DEFAULT));
    config.routes.before(http -> SECURITY_HEADERS.forEach(http::header));
    config.routes.exception(Exception.class, Problem::answer);
    config.routes.exception(HttpResponseException.class, Problem::answer);
    routes.stream()
        .collect(Collectors.groupingBy(Route::path, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (path, sharing) -> {
              for (HandlerType method : HandlerType.values()) {
                if (method.isHttpMethod()) {
                  config.routes.addHttpHandler(method, path, http -> dispatch(sharing, http));
                }
              }
            });
  }

  private void dispatch(List<Route> sharing, Context http) {
    for (Route route : sharing) {
      boolean open = route.rule().role().isEmpty();
      HandlerType method =
          open && http.method().equals(HandlerType.HEAD) ? HandlerType.GET : http.method();
      if (route.method().equals(method)) {
        new Call(http, route, host, open ? Optional.empty() : Optional.of(gate.identify(http)))
            .handle();
        return;
      }
    }
    String allowed =
        sharing.stream().map(route -> route.method().name()).collect(Collectors.joining(", "));
    http.header("Allow", allowed);
    throw new HttpResponseException(405, "This path takes " + allowed + ".");
  }

  /** Answers the requests that Jetty turns away before Javalin sees them. */
  private static boolean refuseMalformed(Request request, Response response, Callback done) {
    SECURITY_HEADERS.forEach(response.getHeaders()::put);
    response.getHeaders().put("Content-Type", Problem.MEDIA_TYPE);
    Problem problem =
        Problem.of(
            response.getStatus(),
            "The request cannot be served: " + request.getAttribute(ErrorHandler.ERROR_MESSAGE));
    response.write(true, ByteBuffer.wrap(problem.bytes()), done);
    return true;
  }
}
