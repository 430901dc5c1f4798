package io.backhaul.snowflake;

import io.backhaul.spi.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBFunctions;

/** What the stand-in's sessions share: DuckDB with Snowflake's functions, a lock and a clock. */
final class Database implements AutoCloseable {
  static final String NAME = "ANALYTICS";

  private static final String SETUP =
      """
      set autoinstall_known_extensions = false; set autoload_known_extensions = false;
      set threads = 1;
      attach ':memory:' as ANALYTICS; use ANALYTICS; create schema PUBLIC;
      create sequence main.counter;
      create macro octet_length(x) as strlen(cast(x as varchar));
      create macro base64_encode(x) as to_base64(x);
      create macro to_binary(x) as unhex(x);
      create macro bitshiftright(x, n) as x >> n;
      create macro convert_timezone(zone, x) as x;
      create macro greatest_or_null(a, b) as case when a >= b then a when a < b then b end;
      create macro strip_null_value(x) as case when cast(x as varchar) <> 'null' then x end;
      create macro parse_json(x) as cast(order_keys(x, 'sorted') as json);
      create macro shuffled_json(x) as order_keys(cast(x as varchar), 'shuffled');
      create macro to_char(x, pattern) as format_time(cast(x as varchar), pattern);
      create macro "SYSTEM$WAIT"(x) as 'waited'""";

  private static final Pattern DECLARED =
      Pattern.compile(
          "(\\w+) (TIMESTAMP_N?L?TZ|OBJECT|ARRAY|VARIANT)[,)](?! AS)"
              + "|(TIMESTAMP_N?L?TZ|OBJECT|ARRAY|VARIANT)\\) AS (\\w+)");

  /** Held from a transaction's first UPDATE or DELETE to its end. */
  final Semaphore writeLock = new Semaphore(1);

  /** Each sequence's comment, by schema and name. */
  final Map<String, String> sequences = new ConcurrentHashMap<>();

  /** By column name, the types that DuckDB does not tell apart. */
  final Map<String, String> declared = new ConcurrentHashMap<>();

  volatile Duration ahead = Duration.ZERO;

  private final Random random = new Random(1);
  private final DuckDBConnection root;

  Database() throws SQLException {
    root = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    define("order_keys", (json, how) -> Json.write(ordered(Json.parse(json), how)));
    define("format_time", Database::format);
    try (Statement statement = root.createStatement()) {
      statement.execute(SETUP);
    }
  }

  Connection connect() throws SQLException {
    Connection connection = root.duplicate();
    try (Statement statement = connection.createStatement()) {
      statement.execute("use ANALYTICS.PUBLIC");
    }
    return connection;
  }

  Instant now() {
    return Instant.now().plus(ahead);
  }

  void noteTypes(String shape) {
    for (Matcher found = DECLARED.matcher(shape); found.find(); ) {
      boolean cast = found.group(1) == null;
      declared.put(found.group(cast ? 4 : 1), found.group(cast ? 3 : 2));
    }
  }

  @Override
  public void close() throws SQLException {
    root.close();
  }

  private void define(String name, BiFunction<String, String, String> body) throws SQLException {
    try (var function = DuckDBFunctions.scalarFunction()) {
      function
          .withName(name)
          .withParameters(String.class, String.class)
          .withReturnType(String.class)
          .withVolatile()
          .withFunction(
              (String first, String second) -> first == null ? null : body.apply(first, second))
          .register(root);
    }
  }

  /** A variant has no order of keys, and TO_JSON may give any. */
  private JsonValue ordered(JsonValue value, String how) {
    if (value instanceof JsonObject object) {
      List<String> keys = new ArrayList<>(new TreeSet<>(object.keySet()));
      if (how.equals("shuffled")) {
        Collections.shuffle(keys, random);
      }
      JsonObjectBuilder copy = Json.object();
      keys.forEach(key -> copy.add(key, ordered(object.get(key), how)));
      return copy.build();
    }
    if (value instanceof JsonArray array) {
      JsonArrayBuilder copy = Json.array();
      array.forEach(item -> copy.add(ordered(item, how)));
      return copy.build();
    }
    return value;
  }

  private static String format(String time, String pattern) {
    String whole =
        time.contains(" ") ? time : time.contains(":") ? "1970-01-01 " + time : time + " 00:00";
    String elements =
        pattern
            .replace('"', '\'')
            .replace("YYYY", "uuuu")
            .replace("DD", "dd")
            .replace("HH24:MI:SS", "HH:mm:ss")
            .replace("FF9", "SSSSSSSSS");
    return DateTimeFormatter.ofPattern(elements, Locale.ROOT)
        .format(LocalDateTime.parse(whole.replace(' ', 'T')));
  }
}
