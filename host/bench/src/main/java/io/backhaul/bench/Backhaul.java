package io.backhaul.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.lang.ProcessBuilder.Redirect;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** The packaged build, with default settings and a small heap, used as its users use it. */
final class Backhaul {
  static final String JAVA_OPTS = "-Xmx256m";

  private static final JsonReaderFactory READERS = Json.createReaderFactory(Map.of());

  private final Path folder;
  private final String token = UUID.randomUUID().toString();
  private final List<Process> started = new CopyOnWriteArrayList<>();
  private int port;

  Backhaul(Path folder) {
    this.folder = folder;
  }

  /** Returns once the server answers. */
  void serve() throws IOException, InterruptedException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Process server = start(command("serve", "--port", "" + port).redirectErrorStream(true));
    // Two lines a run would bury the timings.
    Thread log =
        new Thread(
            () ->
                server
                    .inputReader(UTF_8)
                    .lines()
                    .filter(line -> !line.contains(" INFO "))
                    .forEach(System.err::println));
    log.setDaemon(true);
    log.start();
    while (server.isAlive()) {
      try {
        request("GET", "/health").close();
        return;
      } catch (ConnectException starting) {
        Thread.sleep(100);
      }
    }
    throw new IllegalStateException("backhaul serve exited with " + server.exitValue());
  }

  String describe() throws IOException, InterruptedException {
    Path classes =
        Path.of(System.getProperty("bench.backhaul")).resolveSibling("../lib/classes.jsa");
    return "%s, %s, default settings, %s"
        .formatted(
            output("--version").strip(),
            Files.exists(classes) ? "after backhaul-prepare" : "NOT prepared",
            JAVA_OPTS);
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  String token() {
    return token;
  }

  void apply(String yaml) throws IOException, InterruptedException {
    output("apply", Files.writeString(folder.resolve("bench.yaml"), yaml).toString());
  }

  /** Triggers a run on the server, and returns it as soon as it has ended. */
  JsonObject trigger(String connection) throws IOException {
    return end(queue(connection));
  }

  /** Triggers a run as an orchestrator does, with a key that the server must store. */
  JsonObject queue(String connection) throws IOException {
    HttpURLConnection http = prepare("POST", "/api/v1/connections/" + connection + "/runs");
    http.setRequestProperty("Idempotency-Key", UUID.randomUUID().toString());
    return json(http.getInputStream());
  }

  JsonObject end(JsonObject queued) throws IOException {
    JsonObject run = queued;
    while (run.isNull("finished_at")) {
      run = json(request("GET", "/api/v1/runs/" + run.getString("id") + "?wait=30"));
    }
    return run;
  }

  /** Runs a connection in a process of its own, and returns the run once that has exited. */
  JsonObject run(String connection) throws IOException, InterruptedException {
    return json(output("run", connection, "--json"));
  }

  JsonObject plan(String connection) throws IOException {
    return json(request("POST", "/api/v1/connections/" + connection + "/plan"));
  }

  JsonObject get(String path) throws IOException {
    return json(request("GET", "/api/v1" + path));
  }

  Path store() {
    return folder.resolve("home/store.db");
  }

  InputStream export(String run, String format) throws IOException {
    return request("GET", "/api/v1/runs/" + run + "/export?format=" + format);
  }

  void stop() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private String output(String... arguments) throws IOException, InterruptedException {
    Path errors = folder.resolve("errors.log");
    Process process = start(command(arguments).redirectError(Redirect.to(errors.toFile())));
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(
          "backhaul %s exited with %d: %s%s"
              .formatted(arguments[0], process.exitValue(), output, Files.readString(errors)));
    }
    return output;
  }

  private ProcessBuilder command(String... arguments) {
    List<String> words = new ArrayList<>(List.of(System.getProperty("bench.backhaul")));
    words.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(words);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("BACKHAUL_"));
    environment.put("BACKHAUL_HOME", folder.resolve("home").toString());
    environment.put("BACKHAUL_ADMIN_TOKEN", token);
    // The caller's own come last, so that a profiler can be added.
    environment.put("JAVA_OPTS", JAVA_OPTS + " " + environment.getOrDefault("JAVA_OPTS", ""));
    return builder;
  }

  private Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    started.add(process);
    return process;
  }

  private InputStream request(String method, String path) throws IOException {
    return prepare(method, path).getInputStream();
  }

  private HttpURLConnection prepare(String method, String path) throws IOException {
    HttpURLConnection http = (HttpURLConnection) URI.create(url() + path).toURL().openConnection();
    http.setRequestMethod(method);
    http.setRequestProperty("Authorization", "Bearer " + token);
    return http;
  }

  private static JsonObject json(InputStream body) throws IOException {
    try (body) {
      return json(new String(body.readAllBytes(), UTF_8));
    }
  }

  private static JsonObject json(String text) {
    try (JsonReader reader = READERS.createReader(new StringReader(text))) {
      return reader.readObject();
    }
  }
}
