package io.backhaul.api;

import io.backhaul.access.Authenticator;
import io.backhaul.access.Caller;
import io.backhaul.access.Session;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.UnauthorizedResponse;
import java.util.Optional;

/** Finds out who sends a request, from its bearer token or else its session cookie. */
final class Gate {
  static final String COOKIE = "backhaul_session";
  static final String CSRF_HEADER = "X-CSRF-Token";

  private static final String BEARER = "Bearer ";

  private final Authenticator authenticator;

  Gate(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  Caller identify(Context http) {
    Optional<Session> session = session(http);
    if (session.isEmpty()) {
      String header = Optional.ofNullable(http.header("Authorization")).orElse("");
      if (!header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
        throw new UnauthorizedResponse(
            "Send the header 'Authorization: Bearer TOKEN'. 'backhaul token create' makes a token.");
      }
      return authenticator.ofToken(header.substring(BEARER.length()), address(http));
    }
    String proof = Optional.ofNullable(http.header(CSRF_HEADER)).orElse("");
    if (!http.method().equals(HandlerType.GET) && !session.get().acceptsCsrfToken(proof)) {
      throw new ForbiddenResponse(
          "A write with a session cookie needs the header %s, with the csrf_token of GET %s/me."
              .formatted(CSRF_HEADER, Route.API));
    }
    return session.get().caller();
  }

  /** Empty if the request does not rest on a cookie. */
  Optional<Session> session(Context http) {
    return Optional.ofNullable(http.cookie(COOKIE))
        .filter(cookie -> http.header("Authorization") == null)
        .map(authenticator::ofCookie);
  }

  /** The peer's own, since anyone can write a forwarding header. */
  static String address(Context http) {
    return http.req().getRemoteAddr();
  }
}
