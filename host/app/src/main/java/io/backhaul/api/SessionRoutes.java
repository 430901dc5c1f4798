package io.backhaul.api;

import io.backhaul.access.Authenticator;
import io.backhaul.access.Caller;
import io.backhaul.access.Grant;
import io.backhaul.access.Role;
import io.backhaul.access.Session;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Signing a browser in and out. */
final class SessionRoutes {
  /** A user with a password, or a token, or a one-time code. */
  record SignIn(
      Optional<String> user,
      Optional<String> password,
      Optional<String> token,
      Optional<String> code) {}

  /**
   * The caller.
   *
   * @param csrfToken what a caller with a session cookie must send with each write
   */
  record Me(
      String name,
      Role role,
      List<String> sources,
      Optional<List<String>> connections,
      Optional<String> csrfToken) {}

  /** Who has signed in with this browser, if anyone has. */
  record Visitor(Optional<Me> me) {}

  private final Authenticator authenticator;
  private final Gate gate;

  SessionRoutes(Authenticator authenticator, Gate gate) {
    this.authenticator = authenticator;
    this.gate = gate;
  }

  List<Route> routes() {
    return List.of(
        Route.post("/session", Rule.PUBLIC, "Sign in with a user and password, a token or a code")
            .takes(SignIn.class)
            .answers(Me.class, this::signIn),
        Route.get("/session", Rule.PUBLIC, "Show whose session cookie this is, if there is one")
            .answers(
                Visitor.class,
                call ->
                    new Visitor(
                        gate.session(call.http()).map(it -> me(it.caller(), Optional.of(it))))),
        Route.delete("/session", Rule.role(Role.VIEWER), "Sign out").does(this::signOut),
        Route.get("/me", Rule.role(Role.VIEWER), "Show who is calling, and what they may do")
            .answers(Me.class, call -> me(call.caller(), gate.session(call.http()))));
  }

  private Me signIn(Call call) {
    // No other site can make a browser send this type, so none can sign it in as someone else.
    if (!String.valueOf(call.http().contentType())
        .toLowerCase(Locale.ROOT)
        .startsWith(Route.JSON)) {
      throw new HttpResponseException(415, "Send the header 'Content-Type: application/json'.");
    }
    Session session = open(call.body(SignIn.class), Gate.address(call.http()));
    setCookie(call.http(), session.cookie().reveal(), Session.LIFETIME);
    return me(session.caller(), Optional.of(session));
  }

  private Session open(SignIn with, String address) {
    if (Stream.of(with.user(), with.token(), with.code()).filter(Optional::isPresent).count() != 1
        || with.user().isPresent() != with.password().isPresent()) {
      throw new BadRequestResponse("Give 'user' and 'password', or 'token', or 'code'.");
    }
    if (with.user().isPresent()) {
      return authenticator.signInWithPassword(with.user().get(), with.password().get(), address);
    }
    return with.token().isPresent()
        ? authenticator.signInWithToken(with.token().get(), address)
        : authenticator.signInWithCode(with.code().orElseThrow(), address);
  }

  private void signOut(Call call) {
    gate.session(call.http()).ifPresent(authenticator::signOut);
    setCookie(call.http(), "", Duration.ZERO);
  }

  private static void setCookie(Context http, String value, Duration lifetime) {
    boolean tls = "https".equalsIgnoreCase(http.header("X-Forwarded-Proto"));
    http.header(
        "Set-Cookie",
        "%s=%s; Path=/; Max-Age=%s; HttpOnly; SameSite=Strict%s"
            .formatted(Gate.COOKIE, value, lifetime.toSeconds(), tls ? "; Secure" : ""));
  }

  private static Me me(Caller caller, Optional<Session> session) {
    Grant grant = caller.grant();
    return new Me(
        caller.name(),
        grant.role(),
        grant.sources(),
        grant.connections(),
        session.map(Session::csrfToken));
  }
}
