package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.api.Served.Answer;
import io.backhaul.api.Served.Client;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SignInTest {
  private static final String ADA = "{'user': 'Ada ', 'password': 'correct horse'}";

  private final Served served = new Served();
  private final Client admin = served.admin;
  private final Client anyone = served.anyone;

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void aSessionsWritesNeedItsCsrfToken() {
    Answer signedIn = anyone.post("/session", "{'token': '" + Served.ADMIN_TOKEN + "'}").is(200);
    Client browser = browser(signedIn);
    String csrf = browser.get("/me").json().getString("csrf_token");
    String foreign =
        anyone
            .post("/session", "{'token': '" + Served.ADMIN_TOKEN + "'}")
            .json()
            .getString("csrf_token");
    String body = "{'name': 'ci', 'role': 'viewer'}";

    assertThat(signedIn.header("Set-Cookie")).contains("HttpOnly", "SameSite=Strict");
    assertThat(browser.post("/tokens", body).problem(403)).contains("X-CSRF-Token");
    browser.with("X-CSRF-Token", foreign).post("/tokens", body).problem(403);
    browser.with("X-CSRF-Token", csrf).post("/tokens", body).is(201);
    browser.with("X-CSRF-Token", csrf).delete("/session").is(204);
    browser.get("/me").problem(401);
  }

  @Test
  void aFormOnAnotherSiteCannotSignIn() {
    anyone
        .with("Content-Type", "text/plain")
        .post("/session", "{'token': '" + Served.ADMIN_TOKEN + "'}")
        .problem(415);
  }

  @Test
  void aSessionFollowsItsUsersRightsAndEndsWithThePassword() {
    addAda();
    Client browser = browser(anyone.post("/session", ADA));
    assertThat(browser.get("/me").json().getString("name")).isEqualTo("user:ada");
    browser.get("/sources").problem(403);

    admin.put("/users/ada", "{'role': 'editor'}").is(200);
    browser.get("/sources").is(200);

    admin.put("/users/ada/password", "{'password': 'battery staple'}").is(204);
    browser.get("/me").problem(401);
    anyone.post("/session", ADA).problem(401);
    Client again = browser(anyone.post("/session", ADA.replace("correct horse", "battery staple")));
    admin.delete("/users/ada").is(204);
    again.get("/me").problem(401);
  }

  @Test
  void aCodeSignsInOnceAndSessionsAndCodesExpire() {
    String code = "{'code': '" + served.server.mintSignInCode() + "'}";
    String late = "{'code': '" + served.server.mintSignInCode() + "'}";

    Client browser = browser(anyone.post("/session", code));

    assertThat(browser.get("/me").json().getString("role")).isEqualTo("admin");
    anyone.post("/session", code).problem(401);
    served.rig.clock.advance(Duration.ofHours(13));
    browser.get("/me").problem(401);
    anyone.post("/session", late).problem(401);
  }

  @Test
  void aSessionOfTheAdminTokenEndsWhenThatTokenIsReplaced() {
    Client browser = browser(anyone.post("/session", "{'token': '" + Served.ADMIN_TOKEN + "'}"));

    for (String token : List.of(Served.ADMIN_TOKEN, "another-admin-token")) {
      try (Server next =
          Served.start(served.rig, Map.of("BACKHAUL_ADMIN_TOKEN", token), line -> {})) {
        new Client(next.url(), browser.headers())
            .get("/me")
            .is(token.equals(Served.ADMIN_TOKEN) ? 200 : 401);
      }
    }
  }

  @Test
  void revokingATokenEndsItAndItsSessions() {
    String token = served.rig.cli("token", "create", "ci", "--role", "runner").out().strip();
    Client browser = browser(anyone.post("/session", "{'token': '" + token + "'}"));
    Client other = served.token("other", "'role': 'viewer'");
    other.get("/me").is(200);

    admin.delete("/tokens/other").is(204);
    other.get("/me").problem(401);

    served.bearer(token).get("/me").is(200);
    assertThat(served.rig.cli("token", "list").out())
        .containsPattern("ci +runner")
        .doesNotContain(token);
    assertThat(served.rig.cli("token", "revoke", "ci").code()).isZero();
    browser.get("/me").problem(401);
    await().until(() -> served.bearer(token).get("/me").status() == 401);
    assertThat(served.rig.cli("token", "revoke", "ci").code()).isEqualTo(2);
  }

  @Test
  void guessesAtAPasswordAreThrottledEvenWhenSentAtOnce() {
    addAda();
    List<CompletableFuture<Answer>> guesses =
        IntStream.range(0, 12)
            .mapToObj(
                i -> anyone.start("POST", Route.API + "/session", ADA.replace("horse", "" + i)))
            .toList();

    assertThat(guesses.stream().map(it -> it.join().status()).filter(status -> status != 429))
        .containsExactly(401, 401, 401, 401, 401);
    Answer locked = anyone.post("/session", ADA);
    locked.problem(429);

    served.rig.clock.advance(Duration.ofSeconds(Long.parseLong(locked.header("Retry-After"))));
    anyone.post("/session", ADA).is(200);
  }

  @Test
  void wrongTokensAreThrottledAndLockNobodyOut() {
    addAda();
    Client valid = served.token("valid", "'role': 'viewer'");
    for (int i = 0; i < 20; i++) {
      assertThat(served.bearer("guess" + i).get("/me").is(401).header("WWW-Authenticate"))
          .isEqualTo("Bearer");
    }

    served.bearer("guess").get("/me").problem(429);

    valid.get("/me").is(200);
    admin.get("/me").is(200);
    anyone.post("/session", ADA).is(200);
  }

  private void addAda() {
    admin.post("/users", "{'name': 'ada', 'password': 'correct horse', 'role': 'viewer'}").is(201);
  }

  private Client browser(Answer signedIn) {
    return anyone.with("Cookie", signedIn.is(200).header("Set-Cookie").split(";", -1)[0]);
  }
}
