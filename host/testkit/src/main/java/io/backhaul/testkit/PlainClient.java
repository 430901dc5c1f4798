package io.backhaul.testkit;

import io.backhaul.spi.Secret;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A client for a plugin's own tests. Bodies go uncompressed, whatever the request asks.
 *
 * @param credentials headers to add to each request
 */
public record PlainClient(Map<String, Secret> credentials) implements Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Override
  public Response send(Request request) {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(request.url())
            .timeout(Duration.ofMinutes(1))
            .method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.body()));
    request.headers().forEach(builder::setHeader);
    credentials.forEach((name, value) -> builder.setHeader(name, value.reveal()));
    HttpResponse<byte[]> answer =
        CLIENT.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    Map<String, String> headers = new HashMap<>();
    answer
        .headers()
        .map()
        .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    return new Response(answer.statusCode(), headers, answer.body(), false, Duration.ZERO);
  }
}
