package io.backhaul.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.backhaul.acceptance.FakeApi;
import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * Enough of Snowflake's wire protocol for the real driver, on loopback. It folds names to upper
 * case, commits at DDL, enforces no key, and runs the SQL on DuckDB.
 */
final class StandIn implements AutoCloseable {
  static final String PASSWORD = "correct horse";
  static final String TOKEN = "a-programmatic-token";

  private static final int FIRST_CHUNK = 500;
  private static final int CHUNK = 25_000;
  private static final Pattern IN_CLOUD_SERVICES =
      Pattern.compile(
          "(?s)(SHOW|ALTER|DROP|COMMIT|ROLLBACK|SELECT DATE_PART|CREATE (?!.*TABLE \\S+ AS\\b)).*|.* LIMIT 0");

  /** A statement as {@link Translation#shape} has it, and its session's query tag. */
  record Executed(String sql, String tag) {
    boolean wakesTheWarehouse() {
      return !IN_CLOUD_SERVICES.matcher(sql).matches();
    }

    boolean renewsALease() {
      return sql.startsWith("ALTER SEQUENCE");
    }
  }

  /** Is told of each statement before it runs, and may wait or throw a {@link Refusal}. */
  interface Watcher {
    void before(Executed statement) throws Exception;
  }

  final List<Executed> executed = Collections.synchronizedList(new ArrayList<>());
  final List<JsonObject> logins = new CopyOnWriteArrayList<>();

  /** What no client should have done, even if it went unpunished. */
  final List<String> faults = new CopyOnWriteArrayList<>();

  volatile Watcher watcher = statement -> {};
  volatile PublicKey publicKey;

  private final Map<String, ServerSession> sessions = new ConcurrentHashMap<>();
  private final Map<String, byte[]> chunks = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Database database = new Database();
  private final HttpServer server;

  StandIn() throws IOException, SQLException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  /** With no credential. */
  String url() {
    return "jdbc:snowflake://127.0.0.1:%d/?ssl=off&disableOCSPChecks=true&account=test&user=sync&db=%s"
        .formatted(server.getAddress().getPort(), Database.NAME);
  }

  void advanceClock(Duration by) {
    database.ahead = database.ahead.plus(by);
  }

  /** Ends every session, and with them every result. */
  void expireSessions() throws SQLException {
    chunks.clear();
    for (String token : sessions.keySet()) {
      end(token);
    }
  }

  void rollBackTransactions() throws SQLException {
    for (ServerSession session : sessions.values()) {
      session.rollBack();
    }
  }

  @Override
  public void close() throws SQLException {
    server.stop(0);
    expireSessions();
    threads.shutdownNow();
    database.close();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      byte[] answer = path.startsWith("/chunk/") ? chunks.remove(path) : answer(exchange, path);
      exchange.sendResponseHeaders(answer == null ? 403 : 200, answer == null ? -1 : answer.length);
      exchange.getResponseBody().write(answer == null ? new byte[0] : answer);
    }
  }

  private byte[] answer(HttpExchange exchange, String path) {
    String header = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
    String token = header.replaceFirst(".*Token=\"(.*)\"", "$1");
    JsonObjectBuilder answer = Json.object().add("success", true);
    try {
      switch (path) {
        case "/session/v1/login-request" ->
            answer.add(
                "data", login(body(exchange).getJsonObject("data"), exchange.getRequestURI()));
        case "/queries/v1/query-request" ->
            answer.add("data", query(session(token), body(exchange)));
        case "/queries/v1/abort-request" -> session(token).abort();
        case "/session" -> end(token);
        default -> faults.add("An unexpected request: " + path);
      }
    } catch (Refusal refusal) {
      if (refusal.code == Translation.UNSUPPORTED) {
        faults.add(refusal.getMessage());
      }
      JsonObjectBuilder data =
          Json.object().add("sqlState", refusal.state).add("errorCode", refusal.code);
      answer
          .add("success", false)
          .add("code", Integer.toString(refusal.code))
          .add("message", refusal.getMessage())
          .add("data", data);
    } catch (Exception | LinkageError e) {
      // Without an answer, the driver would retry for minutes.
      faults.add("The stand-in failed: " + e);
      answer.add("success", false).add("code", "603").add("message", e.toString());
    }
    return Json.write(answer.build()).getBytes(UTF_8);
  }

  private JsonObjectBuilder login(JsonObject login, URI uri)
      throws SQLException, GeneralSecurityException {
    logins.add(login);
    authenticate(login);
    String token = UUID.randomUUID().toString();
    sessions.put(token, new ServerSession(database, login, faults::add));
    JsonObjectBuilder place = Json.object();
    for (String unset : List.of("databaseName", "schemaName", "roleName", "warehouseName")) {
      place.addNull(unset);
    }
    if (uri.getQuery().toUpperCase(Locale.ROOT).contains("DATABASENAME=" + Database.NAME)) {
      place.add("databaseName", Database.NAME);
    }
    return Json.object()
        .add("token", token)
        .add("masterToken", token)
        .add("masterValidityInSeconds", 14_400)
        .add("serverVersion", "9.0.0")
        .add("sessionId", logins.size())
        .addNull("newClientForUpgrade")
        .add("sessionInfo", place)
        .add(
            "parameters",
            parameters(login).add(Json.object().add("name", "AUTOCOMMIT").add("value", true)));
  }

  private void authenticate(JsonObject login) throws GeneralSecurityException {
    String token = login.getString("TOKEN", "");
    switch (login.getString("AUTHENTICATOR", "")) {
      case "SNOWFLAKE_JWT" -> {
        Signature signature = Signature.getInstance("SHA256withRSA");
        int dot = token.lastIndexOf('.');
        signature.initVerify(publicKey);
        signature.update(token.substring(0, dot).getBytes(UTF_8));
        if (!signature.verify(Base64.getUrlDecoder().decode(token.substring(dot + 1)))) {
          throw new Refusal(390144, "08001", "JWT token is invalid.");
        }
      }
      case "PROGRAMMATIC_ACCESS_TOKEN" -> {
        if (!token.equals(TOKEN)) {
          throw new Refusal(394400, "08001", "Programmatic access token is invalid.");
        }
      }
      default -> {
        if (!login.getString("PASSWORD", "").equals(PASSWORD)) {
          throw new Refusal(390100, "08001", "Incorrect username or password was specified.");
        }
      }
    }
  }

  /** Those that the driver acts on, with an account's defaults. */
  private static JsonArrayBuilder parameters(JsonObject login) {
    JsonArrayBuilder parameters = Json.array();
    Map.of(
            "TIMEZONE",
            "America/Los_Angeles",
            "TIMESTAMP_TZ_OUTPUT_FORMAT",
            "YYYY-MM-DD HH24:MI:SS.FF3 TZHTZM",
            "CLIENT_TELEMETRY_ENABLED",
            "true",
            "CLIENT_RESULT_CHUNK_SIZE",
            "160",
            "CLIENT_STAGE_ARRAY_BINDING_THRESHOLD",
            "65280")
        .forEach(
            (name, fallback) ->
                parameters.add(
                    Json.object()
                        .add("name", name)
                        .add("value", parameter(login, name, fallback))));
    return parameters;
  }

  private static String parameter(JsonObject login, String name, String fallback) {
    JsonValue value = login.getJsonObject("SESSION_PARAMETERS").get(name);
    return value == null ? fallback : FakeApi.text(value);
  }

  private JsonObjectBuilder query(ServerSession session, JsonObject request) throws Exception {
    Translation sql = new Translation(request.getString("sqlText"));
    JsonObjectBuilder data =
        Json.object()
            .add("queryId", UUID.randomUUID().toString())
            .add("version", 1)
            .add("parameters", parameters(session.login));
    if (request.getBoolean("describeOnly", false)) {
      return data.add("statementTypeId", Result.DML)
          .add("arrayBindSupported", sql.shape.startsWith("INSERT"))
          .add("rowset", Json.array());
    }
    Executed statement = new Executed(sql.shape, parameter(session.login, "QUERY_TAG", ""));
    watcher.before(statement);
    executed.add(statement);
    Result result = session.execute(sql, bindings(request));
    JsonArrayBuilder columns = Json.array();
    result.columns().forEach(column -> columns.add(column.describe()));
    data.add("statementTypeId", result.statementType()).add("rowtype", columns);
    if (result.statementType() == Result.SELECT) {
      return inArrow(result, data);
    }
    JsonArrayBuilder rows = Json.array();
    result
        .rows()
        .forEach(
            row ->
                rows.add(
                    Json.PROVIDER.createArrayBuilder(
                        Stream.of(row).map(String::valueOf).toList())));
    return data.add("queryResultFormat", "json").add("rowset", rows);
  }

  /** The first rows come with the answer, and the rest are there to download. */
  private JsonObjectBuilder inArrow(Result result, JsonObjectBuilder data) throws IOException {
    List<Object[]> rows = result.rows();
    JsonArrayBuilder later = Json.array();
    for (int from = FIRST_CHUNK; from < rows.size(); from += CHUNK) {
      List<Object[]> some = rows.subList(from, Math.min(rows.size(), from + CHUNK));
      byte[] bytes = ArrowChunk.of(result.columns(), some);
      String path = "/chunk/" + UUID.randomUUID();
      chunks.put(path, bytes);
      later.add(
          Json.object()
              .add("url", "http://127.0.0.1:" + server.getAddress().getPort() + path)
              .add("rowCount", some.size())
              .add("compressedSize", bytes.length)
              .add("uncompressedSize", bytes.length));
    }
    byte[] first =
        rows.isEmpty()
            ? new byte[0]
            : ArrowChunk.of(result.columns(), rows.subList(0, Math.min(rows.size(), FIRST_CHUNK)));
    return data.add("queryResultFormat", "arrow")
        .add("rowsetBase64", Base64.getEncoder().encodeToString(first))
        .add("chunks", later);
  }

  private static List<List<String>> bindings(JsonObject request) {
    List<List<String>> rows = new ArrayList<>();
    if (request.get("bindings") instanceof JsonObject columns) {
      for (int column = 1; column <= columns.size(); column++) {
        JsonArray values = columns.getJsonObject(Integer.toString(column)).getJsonArray("value");
        for (int row = 0; row < values.size(); row++) {
          if (column == 1) {
            rows.add(new ArrayList<>());
          }
          rows.get(row).add(values.getString(row, null));
        }
      }
    }
    return rows;
  }

  private ServerSession session(String token) {
    return Optional.ofNullable(sessions.get(token)).orElseThrow(Refusal::sessionGone);
  }

  private void end(String token) throws SQLException {
    ServerSession session = sessions.remove(token);
    if (session != null) {
      session.end();
    }
  }

  private static JsonObject body(HttpExchange exchange) throws IOException {
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    InputStream bytes = exchange.getRequestBody();
    return Json.parse((zipped ? new GZIPInputStream(bytes) : bytes).readAllBytes()).asJsonObject();
  }
}
