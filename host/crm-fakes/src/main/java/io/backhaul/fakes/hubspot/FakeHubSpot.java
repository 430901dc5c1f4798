package io.backhaul.fakes.hubspot;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.http.Request;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.net.URI;

/** A {@link HubSpotAccount} on loopback, served by WireMock. */
public final class FakeHubSpot extends HubSpotAccount implements AutoCloseable {
  private final WireMockServer server;

  public FakeHubSpot() {
    server =
        new WireMockServer(
            WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .containerThreads(80)
                .http2PlainDisabled(true)
                .disableRequestJournal()
                .stubRequestLoggingDisabled(true)
                .templatingEnabled(false)
                .extensions(new Transformer()));
    server.start();
    server.stubFor(WireMock.any(WireMock.anyUrl()).willReturn(WireMock.ok()));
  }

  public String url() {
    return "http://127.0.0.1:" + server.port();
  }

  @Override
  public void close() {
    server.stop();
  }

  private static ResponseDefinitionBuilder response(Answer answer) {
    ResponseDefinitionBuilder response =
        WireMock.status(answer.status())
            .withFixedDelay((int) answer.delay().toMillis())
            .withBody(answer.body());
    answer.headers().forEach(response::withHeader);
    return response;
  }

  private final class Transformer implements ResponseDefinitionTransformerV2 {
    @Override
    public ResponseDefinition transform(ServeEvent event) {
      Request request = event.getRequest();
      return answer(
              request.getMethod().getName(),
              URI.create(request.getUrl()).getPath(),
              String.valueOf(request.getHeader("Authorization")),
              request.getBodyAsString())
          .map(FakeHubSpot::response)
          .orElseGet(() -> WireMock.aResponse().withFault(Fault.EMPTY_RESPONSE))
          .build();
    }

    @Override
    public String getName() {
      return "hubspot";
    }
  }
}
