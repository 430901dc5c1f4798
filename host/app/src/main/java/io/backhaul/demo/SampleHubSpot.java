package io.backhaul.demo;

import io.backhaul.fakes.hubspot.HubSpotAccount;
import io.javalin.Javalin;
import io.javalin.http.Context;
import java.util.Map;

/** The tests' fake of HubSpot on loopback, with one contact that a salesperson has entered. */
final class SampleHubSpot implements AutoCloseable {
  private final HubSpotAccount account = new HubSpotAccount();
  private final Javalin server =
      Loopback.serve(
          routes -> {
            routes.get("/*", this::answer);
            routes.post("/*", this::answer);
          });

  SampleHubSpot() {
    account.seed("contacts", Map.of("email", "ines.duarte@saltmarsh.example", "phone", "555-0142"));
  }

  String url() {
    return Loopback.url(server);
  }

  @Override
  public void close() {
    server.stop();
  }

  private void answer(Context http) {
    HubSpotAccount.Answer answer =
        account
            .answer(
                http.method().name(),
                http.path(),
                String.valueOf(http.header("Authorization")),
                http.body())
            .orElseThrow();
    answer.headers().forEach(http::header);
    http.status(answer.status()).result(answer.body());
  }
}
