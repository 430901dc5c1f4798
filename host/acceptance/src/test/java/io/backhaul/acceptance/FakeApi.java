package io.backhaul.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A stateful service on loopback. A path that has "delete" in it deletes the records in the body,
 * and any other stores them. A test's behaviour decides whether a request is applied, and the
 * answer.
 */
public final class FakeApi implements AutoCloseable {
  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public record Request(String method, String path, Headers headers, String body, long nanos) {
    public List<JsonObject> rows() {
      if (body.isEmpty()) {
        return List.of();
      }
      JsonValue json = Json.parse(body);
      return json instanceof JsonArray array
          ? array.getValuesAs(JsonObject.class)
          : List.of(json.asJsonObject());
    }

    public List<String> values(String field) {
      return rows().stream().map(row -> text(row.get(field))).toList();
    }

    public List<String> ids() {
      return values("id");
    }

    public boolean deletes() {
      return path.contains("delete");
    }
  }

  public record Answer(int status, String body, Map<String, String> headers) {
    public static final Answer OK = of(200, "{}");

    /** Closes the connection without a word. */
    public static final Answer NONE = of(0, "");

    public static Answer of(int status, String body) {
      return new Answer(status, body, Map.of());
    }
  }

  public interface Behaviour {
    Answer answer(Request request) throws Exception;
  }

  /** By the value of the field that the service knows records by. */
  public final Map<String, JsonObject> records = new ConcurrentHashMap<>();

  private final ConcurrentLinkedQueue<Request> requests = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile String identity = "id";
  private volatile Behaviour behaviour = this::apply;

  public FakeApi() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public void knowsRecordsBy(String field) {
    identity = field;
  }

  public void behave(Behaviour next) {
    behaviour = next;
  }

  public void heal() {
    behaviour = this::apply;
  }

  /** What a healthy service does with a request. */
  public Answer apply(Request request) {
    for (JsonObject row : request.rows()) {
      if (request.deletes()) {
        records.remove(text(row.get(identity)));
      } else {
        records.put(text(row.get(identity)), row);
      }
    }
    return Answer.OK;
  }

  /** Since the last {@link #forgetRequests}, in the order of arrival. */
  public List<Request> requests() {
    return new ArrayList<>(requests);
  }

  public void forgetRequests() {
    requests.clear();
  }

  public List<String> upsertedIds() {
    return ids(false);
  }

  public List<String> deletedIds() {
    return ids(true);
  }

  /** Interrupts any behaviour that is still waiting. */
  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  public static String text(JsonValue value) {
    return value instanceof JsonString string ? string.getString() : String.valueOf(value);
  }

  private List<String> ids(boolean deletes) {
    return requests.stream()
        .filter(request -> request.deletes() == deletes)
        .flatMap(request -> request.ids().stream())
        .toList();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString(),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8),
              System.nanoTime());
      requests.add(request);
      Answer answer = behaviour.answer(request);
      if (answer.status() != 0) {
        byte[] body = answer.body().getBytes(UTF_8);
        boolean empty = body.length == 0 || request.method().equals("HEAD");
        answer.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(answer.status(), empty ? -1 : body.length);
        exchange.getResponseBody().write(body, 0, empty ? 0 : body.length);
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
