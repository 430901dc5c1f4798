package io.backhaul.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.backhaul.spi.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON API on loopback that keeps records by their field {@code id}, for the bearer of {@link
 * #TOKEN}. It takes {@code GET /}, arrays of rows at {@code POST /records} and {@code POST
 * /records/delete}, and single rows at {@code PUT} and {@code DELETE /records/ID}. Thread-safe.
 */
public final class FakeService implements AutoCloseable {
  public static final String TOKEN = "fake-token-7f3a";

  /** A request is refused as a whole, with 422, if a field of one of its rows has this text. */
  public static final String REFUSED = "Refuse me";

  private static final String ONE = "/records/";

  static {
    // Otherwise each answer waits 40 ms for an acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final Map<String, JsonObject> records = new LinkedHashMap<>();
  private final HttpServer server;

  @SuppressWarnings("AddressSelection") // A literal address.
  public FakeService() {
    try {
      server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public synchronized List<JsonObject> records() {
    return List.copyOf(records.values());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      int status;
      try {
        status =
            ("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))
                ? apply(exchange.getRequestMethod(), exchange.getRequestURI().getPath(), body)
                : 401;
      } catch (JsonException | ClassCastException malformed) {
        status = 400;
      }
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write("{\"status\":%s}".formatted(status).getBytes(UTF_8));
    }
  }

  private synchronized int apply(String method, String path, byte[] body) {
    if (path.startsWith(ONE) && method.equals("DELETE")) {
      return records.remove(path.substring(ONE.length())) == null ? 404 : 200;
    }
    if (path.startsWith(ONE) && method.equals("PUT")) {
      JsonObject row = Json.parse(body).asJsonObject();
      return path.equals(ONE + Json.text(row, "id")) ? save(List.of(row)) : 400;
    }
    return switch (method + " " + path) {
      case "GET /" -> 200;
      case "POST /records" -> save(rows(body));
      case "POST /records/delete" -> {
        rows(body).forEach(row -> records.remove(Json.text(row, "id")));
        yield 200;
      }
      default -> 404;
    };
  }

  /** A field that a row leaves out keeps its value. */
  private int save(List<JsonObject> rows) {
    if (rows.stream().anyMatch(row -> row.containsValue(Json.PROVIDER.createValue(REFUSED)))) {
      return 422;
    }
    for (JsonObject row : rows) {
      records.merge(
          Json.text(row, "id"),
          row,
          (before, after) ->
              Json.PROVIDER
                  .createObjectBuilder(before)
                  .addAll(Json.PROVIDER.createObjectBuilder(after))
                  .build());
    }
    return 200;
  }

  private static List<JsonObject> rows(byte[] body) {
    return Json.parse(body).asJsonArray().getValuesAs(JsonObject.class);
  }
}
