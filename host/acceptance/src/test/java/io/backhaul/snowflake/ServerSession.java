package io.backhaul.snowflake;

import static java.util.stream.Collectors.joining;

import jakarta.json.JsonObject;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One login to the stand-in, with Snowflake's rules for transactions. */
final class ServerSession {
  private static final Pattern SEQUENCE =
      Pattern.compile("(CREATE|ALTER|DROP) SEQUENCE (?:IF EXISTS )?\"(\\w+)\"\\.\"([^\"]+)\".*");
  private static final Pattern TEMPORARY = Pattern.compile("CREATE TEMPORARY TABLE (\\S+)");

  final JsonObject login;
  private final Database database;
  private final Consumer<String> faults;
  private final Connection duck;
  private final Set<String> temporary = new HashSet<>();
  private final Semaphore aborts = new Semaphore(0);
  private volatile boolean locking;
  private volatile boolean ended;
  private boolean autocommit = true;
  private boolean open;

  ServerSession(Database database, JsonObject login, Consumer<String> faults) throws SQLException {
    this.database = database;
    this.login = login;
    this.faults = faults;
    duck = database.connect();
  }

  /** The bindings are the rows of an INSERT. */
  Result execute(Translation sql, List<List<String>> bindings) throws InterruptedException {
    String shape = sql.shape;
    if (shape.contains("SYSTEM$WAIT") && !shape.endsWith("LIMIT 0")) {
      aborts.acquire();
      throw new Refusal(604, "57014", "SQL execution canceled");
    }
    if (shape.matches("(?s)(UPDATE|DELETE).*") && !locking) {
      database.writeLock.acquire();
      locking = true;
    }
    try {
      return run(sql, bindings);
    } catch (SQLException e) {
      throw refusal(e);
    }
  }

  void abort() {
    aborts.release();
  }

  /** As Snowflake does to a transaction that blocks another and has been idle for five minutes. */
  synchronized void rollBack() throws SQLException {
    finish("rollback");
  }

  synchronized void end() throws SQLException {
    if (!ended) {
      ended = true;
      rollBack();
      abort();
      duck.close();
    }
  }

  private synchronized Result run(Translation sql, List<List<String>> bindings)
      throws SQLException {
    String shape = sql.shape;
    try {
      if (ended) {
        throw Refusal.sessionGone();
      } else if (shape.equals("COMMIT") || shape.equals("ROLLBACK")) {
        finish(shape);
        return Result.done();
      } else if (shape.matches("(?s)(CREATE|ALTER|DROP).*")) {
        if (open) {
          faults.accept("This committed an open transaction: " + shape);
          finish("commit");
        }
        define(sql);
        return Result.done();
      } else if (shape.startsWith("SHOW")) {
        return show(sql);
      } else if (shape.equals("SELECT DATE_PART(EPOCH_MILLISECOND, CURRENT_TIMESTAMP)")) {
        return Result.one(Result.SELECT, "fixed", new BigDecimal(database.now().toEpochMilli()));
      } else if (shape.matches("(?s)\\(*(SELECT|WITH).*")) {
        database.noteTypes(shape);
        return query(sql.forDuckDb(temporary, database.now()));
      }
      if (!autocommit && !open) {
        update("begin");
        open = true;
      }
      String text = sql.forDuckDb(temporary, database.now());
      return Result.one(
          Result.DML, "fixed", update(bindings.isEmpty() ? text : bound(text, bindings)));
    } finally {
      if (!open) {
        finish("");
      }
    }
  }

  private void define(Translation sql) throws SQLException {
    Matcher sequence = SEQUENCE.matcher(sql.shape);
    if (sequence.matches()) {
      String name = sequence.group(2) + "." + sequence.group(3);
      String verb = sequence.group(1);
      if (verb.equals("DROP")) {
        database.sequences.remove(name);
      } else if (verb.equals("ALTER") && database.sequences.replace(name, sql.literal(0)) == null) {
        throw Refusal.missing("Sequence", name);
      } else if (verb.equals("CREATE")
          && database.sequences.putIfAbsent(name, sql.literal(0)) != null) {
        throw new Refusal(2002, "42710", "Object '" + name + "' already exists.");
      }
    } else if (sql.shape.startsWith("ALTER SESSION SET AUTOCOMMIT=")) {
      autocommit = sql.shape.endsWith("TRUE");
    } else if (!sql.shape.matches("ALTER SCHEMA \\S+ SET DEFAULT_DDL_COLLATION = ''")) {
      Matcher table = TEMPORARY.matcher(sql.shape);
      if (table.lookingAt()) {
        temporary.add(table.group(1));
      }
      database.noteTypes(sql.shape);
      update(sql.forDuckDb(temporary, database.now()));
    }
  }

  private Result show(Translation sql) throws SQLException {
    String like = sql.literal(0).replace("_", ".").replace("%", ".*");
    Map<String, String> found = new TreeMap<>();
    if (sql.shape.equals("SHOW SCHEMAS LIKE '' IN DATABASE")) {
      query("select schema_name from information_schema.schemata")
          .rows()
          .forEach(row -> found.put((String) row[0], ""));
    } else {
      String schema = sql.shape.replaceFirst("SHOW SEQUENCES LIKE '' IN SCHEMA \"(\\w+)\"", "$1.");
      database.sequences.forEach(
          (name, comment) -> {
            if (name.startsWith(schema)) {
              found.put(name.substring(schema.length()), comment);
            }
          });
    }
    return new Result(
        Result.SHOW,
        List.of(new Result.Column("name", "text", 0), new Result.Column("comment", "text", 0)),
        found.entrySet().stream()
            .filter(it -> it.getKey().matches(like))
            .map(it -> new Object[] {it.getKey(), it.getValue()})
            .toList());
  }

  private void finish(String verb) throws SQLException {
    if (open) {
      open = false;
      update(verb);
    }
    if (locking) {
      locking = false;
      database.writeLock.release();
    }
  }

  private Result query(String sql) throws SQLException {
    try (Statement statement = duck.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      return Result.of(found, database.declared);
    }
  }

  private int update(String sql) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql);
      return statement.getUpdateCount();
    }
  }

  private static String bound(String insert, List<List<String>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Translation::quote).collect(joining(",", "(", ")")))
        .collect(joining(",", insert.substring(0, insert.indexOf("(?")), ""));
  }

  private static Refusal refusal(SQLException failure) {
    String said = Translation.unmark(failure.getMessage());
    Matcher missing = Pattern.compile("with name \"?(\\S+?)\"? does not exist").matcher(said);
    if (missing.find()) {
      return Refusal.missing("Object", missing.group(1));
    }
    Matcher line = Pattern.compile("LINE (\\d+):").matcher(said);
    String place = line.find() ? " error line " + line.group(1) : "";
    return new Refusal(
        904,
        "42000",
        "SQL compilation error:" + place + "\n" + said.replaceFirst("(?s)\\s*LINE .*", ""));
  }
}
