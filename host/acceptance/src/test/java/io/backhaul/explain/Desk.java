package io.backhaul.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.api.Server;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;

/** An admin at the API of a rig's host. */
final class Desk implements AutoCloseable {
  private static final String TOKEN = "an-admin-token-for-these-tests";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Server server;

  Desk(Rig rig) {
    server =
        Server.start(rig.host(), Map.of("BACKHAUL_ADMIN_TOKEN", TOKEN), "127.0.0.1", 0, line -> {});
  }

  /** The arguments are percent-encoded into the path. */
  HttpResponse<String> ask(String path, String... arguments) {
    Object[] encoded =
        List.of(arguments).stream().map(it -> URLEncoder.encode(it, UTF_8)).toArray();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.url() + "/api/v1" + path.formatted(encoded)))
            .header("Authorization", "Bearer " + TOKEN)
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
  }

  JsonObject get(String path, String... arguments) {
    HttpResponse<String> answer = ask(path, arguments);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Json.parse(answer.body()).asJsonObject();
  }

  List<JsonObject> items(String path, String... arguments) {
    return get(path, arguments).getJsonArray("items").getValuesAs(JsonObject.class);
  }

  List<String> keys(String path, String... arguments) {
    return items(path, arguments).stream().map(it -> at(it, "/primary_key")).toList();
  }

  /** The text of the value at a JSON pointer. */
  static String at(JsonObject json, String pointer) {
    return FakeApi.text(json.getValue(pointer));
  }

  @Override
  public void close() {
    server.close();
  }
}
