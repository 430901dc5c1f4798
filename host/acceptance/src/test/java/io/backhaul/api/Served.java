package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.json.Records;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A rig with a server on its host, and clients of that server. */
final class Served implements AutoCloseable {
  static final String ADMIN_TOKEN = "an-admin-token-for-tests";
  static final String RUNS = "/connections/customers/runs";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Rig rig;
  final Server server;
  final Client admin;
  final Client anyone;

  Served() {
    this(new Rig());
  }

  Served(Rig rig) {
    this.rig = rig;
    server = start(rig, Map.of("BACKHAUL_ADMIN_TOKEN", ADMIN_TOKEN), line -> {});
    admin = bearer(ADMIN_TOKEN);
    anyone = new Client(server.url(), List.of());
  }

  record Answer(int status, String text, HttpHeaders headers) {
    JsonObject json() {
      return Json.parse(text).asJsonObject();
    }

    String header(String name) {
      return headers.firstValue(name).orElse("");
    }

    Answer is(int expected) {
      assertThat(status).as(text).isEqualTo(expected);
      return this;
    }

    /** Checks that this is a problem document, and returns its detail. */
    String problem(int expected) {
      is(expected);
      assertThat(header("Content-Type")).startsWith("application/problem+json");
      assertThat(json().getInt("status")).isEqualTo(expected);
      return json().getString("detail");
    }

    List<String> each(String key) {
      return is(200).json().getJsonArray("items").stream()
          .map(item -> FakeApi.text(item.asJsonObject().get(key)))
          .toList();
    }
  }

  /** Paths are under /api/v1, and a body's single quotes stand for double ones. */
  record Client(String url, List<String> headers) {
    Client with(String name, String value) {
      return new Client(url, Stream.concat(headers.stream(), Stream.of(name, value)).toList());
    }

    Answer get(String path) {
      return send("GET", Route.API + path, "");
    }

    Answer post(String path, String body) {
      return send("POST", Route.API + path, body);
    }

    Answer put(String path, String body) {
      return send("PUT", Route.API + path, body);
    }

    Answer delete(String path) {
      return send("DELETE", Route.API + path, "");
    }

    Answer send(String method, String wholePath, String body) {
      return start(method, wholePath, body).join();
    }

    CompletableFuture<Answer> start(String method, String wholePath, String body) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url + wholePath))
              .timeout(Duration.ofMinutes(2))
              .header("Content-Type", Route.JSON)
              .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
      for (int i = 0; i < headers.size(); i += 2) {
        request.setHeader(headers.get(i), headers.get(i + 1));
      }
      return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
          .thenApply(it -> new Answer(it.statusCode(), it.body(), it.headers()));
    }

    /** Triggers the connection customers, and returns the run once it has ended. */
    JsonObject run() {
      return end(post(RUNS, "").is(202).json().getString("id"));
    }

    JsonObject end(String run) {
      return get("/runs/" + run + "?wait=90").is(200).json();
    }
  }

  static Server start(Rig rig, Map<String, String> environment, Consumer<String> announce) {
    return Server.start(rig.host(), environment, "127.0.0.1", 0, announce);
  }

  Served withCustomers(int rows) {
    rig.withCustomers(rows).define(Rig.TABLE + Rig.batchesOf(100));
    return this;
  }

  /** Adds the source crm, and the connection leads that reads it. */
  void addLeads() {
    copy("/sources/warehouse", "/sources/crm", Map.of());
    copy("/connections/customers", "/connections/leads", Map.of("source", "crm"));
  }

  /** The definition as a body for PUT, with some keys replaced. */
  String edited(String path, Map<String, ?> changes) {
    JsonObjectBuilder copy = Json.PROVIDER.createObjectBuilder(admin.get(path).json()).remove("id");
    changes.forEach((key, value) -> copy.add(key, Records.toJson(value)));
    return Json.write(copy.build());
  }

  Client bearer(String token) {
    return new Client(server.url(), List.of("Authorization", "Bearer " + token));
  }

  /** The members are those of the request for it, after its name. */
  Client token(String name, String members) {
    String body = "{'name': '%s', %s}".formatted(name, members);
    return bearer(admin.post("/tokens", body).is(201).json().getString("token"));
  }

  /** Sends text that no HTTP client would, and leaves the answer to be read. */
  Socket raw(String request) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  /** Makes the service sit on each request until the latch is released. */
  CountDownLatch stall() {
    CountDownLatch release = new CountDownLatch(1);
    rig.api.behave(
        request -> {
          release.await();
          return rig.api.apply(request);
        });
    return release;
  }

  @Override
  public void close() throws IOException {
    server.close();
    rig.close();
  }

  private void copy(String from, String to, Map<String, ?> changes) {
    admin.put(to, edited(from, changes)).is(201);
  }
}
