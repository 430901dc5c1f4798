package io.backhaul.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.cli.Main;
import io.backhaul.export.Exports;
import io.backhaul.host.Host;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import io.backhaul.run.Trigger;
import io.backhaul.spi.Json;
import io.backhaul.store.Home;
import io.backhaul.sync.Scope;
import io.backhaul.testkit.TestDatabase;
import jakarta.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A warehouse, a service and a home, with the packaged plugins between them. Its one connection is
 * called customers.
 */
public final class Rig implements AutoCloseable {
  public static final Path DISTRIBUTION = Path.of(System.getProperty("backhaul.distribution"));
  public static final String ID = "customers";

  /** The lines that most tests' connections start with. */
  public static final String TABLE = "table: customers\nprimary_key: id\n";

  public record Output(int code, String out, String err) {
    public JsonObject lastLine() {
      return Json.parse(out.strip().substring(out.strip().lastIndexOf('\n') + 1)).asJsonObject();
    }
  }

  static {
    System.setProperty("backhaul.root", DISTRIBUTION.toString());
  }

  public final TestDatabase db = new TestDatabase();
  public final FakeApi api = new FakeApi();
  public final TestClock clock = new TestClock();
  public final Path folder = io(() -> Files.createTempDirectory("backhaul-test"));

  /** Further variables for the host that is opened next. */
  public final Map<String, String> variables = new HashMap<>();

  private final List<Launched> processes = new ArrayList<>();
  private Path home = folder.resolve("home");
  private Host host;
  private TestDatabase store;

  /** With -Dbackhaul.store=postgres, every rig's store is in PostgreSQL. */
  public Rig() {
    if ("postgres".equals(System.getProperty("backhaul.store"))) {
      onPostgres();
    }
  }

  /** Carries on with an empty store in PostgreSQL. */
  public Rig onPostgres() {
    closeHost();
    dropStore();
    store = new TestDatabase();
    return this;
  }

  /** The variables that name the store. */
  public Map<String, String> storeEnvironment() {
    return store == null
        ? Map.of()
        : Map.of("BACKHAUL_STORE_URL", url(store), "BACKHAUL_SECRET_KEY", "k".repeat(32));
  }

  public static String url(TestDatabase database) {
    return "postgres://postgres@127.0.0.1:%d/%s".formatted(database.port(), database.name());
  }

  /** Creates the table customers (id, email, plan) with the ids from 1. */
  public Rig withCustomers(int rows) {
    db.execute(
        """
        create table customers as
        select g::bigint as id, 'user' || g || '@example.com' as email, 'free'::text as plan
        from generate_series(1, %d) g"""
            .formatted(rows));
    return this;
  }

  /** A target that sends arrays to /upsert and /delete. */
  public static String batchesOf(int size) {
    return "target: {batch_size: %d, upsert: {method: POST, path: /upsert}, delete: {method: POST, path: /delete}}\n"
        .formatted(size);
  }

  /** A file of definitions. The destination backs off for 1 ms unless its lines say otherwise. */
  public Path file(String destination, String connection) {
    String yaml =
        """
        sources:
          warehouse: {type: postgres, host: 127.0.0.1, port: %d, database: %s, user: postgres}
        destinations:
          app:
            type: http
        %s
        connections:
          customers:
            source: warehouse
            destination: app
        %s"""
            .formatted(
                db.port(),
                db.name(),
                (unless(destination, "base_url", api.url())
                        + unless(destination, "backoff", "1ms")
                        + destination)
                    .indent(4),
                connection.indent(4));
    return io(() -> Files.writeString(Files.createTempFile(folder, "sync", ".yaml"), yaml));
  }

  public void define(String connection) {
    define("", connection);
  }

  public void define(String destination, String connection) {
    host().definitions().apply(file(destination, connection), Map.of());
  }

  /** In this JVM, on {@link #clock}. */
  public synchronized Host host() {
    if (host == null) {
      Home opened = Home.open(home);
      Map<String, String> environment = new HashMap<>(variables);
      environment.putAll(storeEnvironment());
      host =
          Host.open(
              opened,
              List.of(DISTRIBUTION.resolve("plugins"), opened.plugins()),
              environment,
              clock);
    }
    return host;
  }

  public Path home() {
    return home;
  }

  /** Pauses whatever is running. The next use of the host opens it again. */
  public synchronized void closeHost() {
    if (host != null) {
      host.close();
      host = null;
    }
  }

  /** Carries on with an empty home, in which nothing is defined yet. */
  public void loseHome() {
    closeHost();
    home = io(() -> Files.createTempDirectory(folder, "home"));
    if (store != null) {
      onPostgres();
    }
  }

  public Run run() {
    return run(Scope.NORMAL);
  }

  public Run run(Scope scope) {
    return run(Trigger.of(ID, "cli", scope));
  }

  /** Forgets the service's earlier requests, runs, and checks that the counts add up. */
  public Run run(Trigger trigger) {
    api.forgetRequests();
    return checked(host().runner().drive(host().runner().reserve(trigger)));
  }

  public Run approve(Run held) {
    return run(Trigger.approving(held, "cli"));
  }

  /** Executes a reserved run on another thread. */
  public CompletableFuture<Run> driveInBackground(Run reserved) {
    var runner = host().runner();
    return CompletableFuture.supplyAsync(
        () -> checked(runner.drive(reserved)), work -> new Thread(work).start());
  }

  public List<JsonObject> exported(Run run) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    host().exports().write(run, new Exports.Options(Exports.Format.JSON, false, false), out);
    return Json.parse(out.toByteArray()).asJsonArray().getValuesAs(JsonObject.class);
  }

  /** The run's lines of sync_log, as key|operation|outcome. */
  public List<String> logged(Run run) {
    return db.rows(
        "select primary_key, operation, outcome from _backhaul.sync_log where sync_run_id = '%s' order by 1, 2"
            .formatted(run.id()));
  }

  /** A command in this JVM, on this home. */
  public Output cli(String... arguments) {
    return cli(storeEnvironment(), arguments);
  }

  /** With only these variables, and this home unless they name another. */
  public Output cli(Map<String, String> variables, String... arguments) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.putIfAbsent("BACKHAUL_HOME", home.toString());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code = Main.run(environment, out, err, arguments);
    return new Output(code, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** A command in a process of the packaged build, on this home unless the environment says. */
  public Launched launch(Map<String, String> environment, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(DISTRIBUTION.resolve("bin/backhaul").toString()));
    command.addAll(List.of(arguments));
    Path out = io(() -> Files.createTempFile(folder, "out", ""));
    Path err = io(() -> Files.createTempFile(folder, "err", ""));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().put("BACKHAUL_HOME", home.toString());
    builder.environment().putAll(storeEnvironment());
    builder.environment().putAll(environment);
    builder
        .environment()
        .merge(
            "JAVA_OPTS",
            System.getenv().getOrDefault("JAVA_OPTS", ""),
            (own, all) -> all + " " + own);
    Launched launched = new Launched(io(builder::start), out, err);
    processes.add(launched);
    return launched;
  }

  @Override
  public void close() throws IOException {
    processes.forEach(it -> it.process().destroyForcibly().onExit().join());
    closeHost();
    api.close();
    db.close();
    dropStore();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  public static Run checked(Run run) {
    Counts n = run.counts();
    assertThat(n.unchanged() + n.added() + n.changed() + n.invalid())
        .as("%s", n)
        .isEqualTo(n.queried());
    assertThat(n.succeeded() + n.rejected() + n.skipped() + n.unsent())
        .as("%s", n)
        .isEqualTo(n.added() + n.changed() + n.removed() + n.resent());
    assertThat(Math.min(n.unchanged(), n.unsent())).as("%s", n).isNotNegative();
    return run;
  }

  private void dropStore() {
    if (store != null) {
      store.close();
    }
  }

  private static String unless(String lines, String key, String value) {
    return lines.contains(key + ":") ? "" : key + ": " + value + "\n";
  }

  interface Io<T> {
    T get() throws IOException;
  }

  static <T> T io(Io<T> work) {
    try {
      return work.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
