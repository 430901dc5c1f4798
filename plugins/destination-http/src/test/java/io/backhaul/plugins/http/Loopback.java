package io.backhaul.plugins.http;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Target;
import io.backhaul.testkit.PlainClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A real server on loopback that answers 200, and a plain client for the plugin to reach it by. */
abstract class Loopback {
  static final Http CLIENT = new PlainClient(Map.of());

  private static WireMockServer server;

  final Given.Run run = new Given.Run();

  @BeforeAll
  static void start() {
    server =
        new WireMockServer(WireMockConfiguration.options().bindAddress("127.0.0.1").dynamicPort());
    server.start();
  }

  @AfterAll
  static void stop() {
    server.stop();
  }

  @BeforeEach
  void reset() {
    server.resetAll();
    answer(200, "");
  }

  static String url() {
    return "http://127.0.0.1:" + server.port();
  }

  static void answer(int status, String body) {
    server.stubFor(
        any(anyUrl()).willReturn(aResponse().withStatus(status).withBody(Given.json(body))));
  }

  static void answer(String path, ResponseDefinitionBuilder answer) {
    server.stubFor(any(urlEqualTo(path)).willReturn(answer));
  }

  static Destination destination(String more) {
    return Given.destination(
        "{'base_url':'%s/api/'%s}".formatted(url(), more.isEmpty() ? "" : "," + more));
  }

  static Target target(String settings) {
    return Given.target(destination(""), settings);
  }

  /** Oldest first. */
  static List<LoggedRequest> received() {
    List<LoggedRequest> requests = new ArrayList<>();
    server.getAllServeEvents().forEach(event -> requests.add(0, event.getRequest()));
    return requests;
  }

  /** Each request's method, URL and body. */
  static List<String> lines() {
    return received().stream()
        .map(
            it ->
                (it.getMethod() + " " + it.getUrl() + " " + it.getBodyAsString())
                    .strip()
                    .replace('"', '\''))
        .toList();
  }

  /** Each change's outcome, in order, with a refusal shown as a rejection. */
  List<Outcome> write(Target target, Change... batch) {
    Outcomes outcomes = target.write(List.of(batch), CLIENT, run);
    return Stream.of(batch).map(change -> outcome(outcomes, change)).toList();
  }

  private static Outcome outcome(Outcomes outcomes, Change change) {
    if (outcomes instanceof Outcomes.Refused refused) {
      return new Outcome.Rejected(refused.code(), refused.reason());
    }
    return outcomes instanceof Outcomes.All all
        ? all.outcome()
        : ((Outcomes.Each) outcomes).outcomes().get(change);
  }
}
