package io.backhaul.plugins.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import io.backhaul.spi.Json;
import io.backhaul.spi.Settings;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.JsonBuffer;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.testkit.TestDatabase;
import jakarta.json.JsonObjectBuilder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/** A database, and the plugin used on it the way the host uses it. */
final class Warehouse implements AutoCloseable {
  /** A value after it has been copied to a state table and read back. */
  record Arrival(Column column, String json, String key) {}

  final TestDatabase database = new TestDatabase();
  final Source source = source(Map.of());
  final Dialect dialect = source.dialect();

  static Source configure(Map<String, ?> values) {
    JsonObjectBuilder json = Json.PROVIDER.createObjectBuilder(values);
    PostgresSourceType type = new PostgresSourceType();
    return type.configure(new Settings(type.settings(), json.build()));
  }

  static String fill(String template, String... expressions) {
    Object[] parts = Arrays.stream(expressions).map(DSL::sql).toArray();
    return DSL.using(SQLDialect.POSTGRES).render(DSL.sql(template, parts));
  }

  static long execute(Session session, String sql) throws SQLException {
    return Statements.execute(session.jdbc(), sql);
  }

  static List<String> texts(Session session, String sql) throws SQLException {
    return Statements.query(session.jdbc(), sql, row -> row.getString(1));
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  Source source(Map<String, ?> overrides) {
    Map<String, Object> values = new HashMap<>();
    values.put("host", "127.0.0.1");
    values.put("port", database.port());
    values.put("database", database.name());
    values.put("user", "postgres");
    values.putAll(overrides);
    return configure(values);
  }

  Relation describe(Model model) throws SQLException {
    try (Session session = source.open()) {
      return session.begin(model);
    }
  }

  /** Leaves the query's first column in the temporary table "copied", as v. */
  static Column copy(Session session, String query) throws SQLException {
    Relation relation = session.begin(new Model.Query(query));
    Column column = relation.columns().get(0);
    execute(session, "create temp table copied (v " + column.storedType() + ") on commit drop");
    String stored = fill(column.store(), "m." + Names.sql(column.name()));
    session.stage("insert into copied select " + stored + " from " + relation.sql() + " m");
    return column;
  }

  List<Arrival> arrivals(Session session, String query) throws SQLException {
    Column column = copy(session, query);
    String type = column.storedType();
    List<Arrival> arrivals = new ArrayList<>();
    session.read(
        "select %s, %s from copied"
            .formatted(
                fill(dialect.readable(type), "v"), fill(dialect.keyText(List.of(type)), "v")),
        List.of(type, dialect.textType()),
        row -> {
          JsonBuffer out = new JsonBuffer(1 << 24);
          row.writeJson(0, out);
          String key = row.isNull(1) ? null : row.text(1);
          arrivals.add(new Arrival(column, new String(out.toBytes(), UTF_8), key));
        });
    return arrivals;
  }

  Arrival arrival(String expression) throws SQLException {
    try (Session session = source.open()) {
      return arrivals(session, "select " + expression + " as v").get(0);
    }
  }

  void awaitWaiting(String event) {
    String waiting =
        "select 1 from pg_stat_activity where datname = current_database() and wait_event = '%s'";
    await().until(() -> !database.rows(waiting.formatted(event)).isEmpty());
  }

  @Override
  public void close() {
    database.close();
  }
}
