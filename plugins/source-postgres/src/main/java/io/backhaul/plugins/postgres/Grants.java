package io.backhaul.plugins.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the server's "permission denied" into the GRANT that would allow it. */
record Grants(Login login, String stateSchema) {
  private static final Pattern DENIED =
      Pattern.compile(
          "permission denied for (table|view|materialized view|foreign table|schema|database|function) (.+)");

  private static final String TABLES =
      """
      select cast(c.oid as regclass) from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where c.relname = ? and not has_table_privilege(
        c.oid, case when n.nspname = ? then 'delete' else 'select' end)
      order by n.nspname
      """;
  private static final String FUNCTIONS =
      """
      select cast(oid as regprocedure) from pg_proc
      where proname = ? and not has_function_privilege(oid, 'execute')
      """;

  static String select(String user, List<String> tables) {
    return advice(
        user,
        "read " + String.join(" or ", tables),
        tables.stream().map(table -> grant("SELECT ON " + table, user)).collect(joining(" or ")));
  }

  Optional<String> explain(String said) {
    String database = Names.sql(login.database());
    if (said.startsWith("permission denied to create temporary tables")) {
      return advise("create temporary tables", "TEMPORARY ON DATABASE " + database);
    }
    // Only the message about logging in quotes the name.
    if (said.startsWith("permission denied for database \"")) {
      return advise("connect to database " + database, "CONNECT ON DATABASE " + database);
    }
    Matcher denied = DENIED.matcher(said);
    if (!denied.matches()) {
      return Optional.empty();
    }
    String name = Names.sql(denied.group(2));
    return switch (denied.group(1)) {
      case "database" -> advise("create the schema " + stateSchema, "CREATE ON DATABASE " + name);
      case "function" -> function(denied.group(2));
      case "schema" ->
          name.equals(stateSchema)
              ? advise("keep tables in schema " + name, "USAGE, CREATE ON SCHEMA " + name)
              : advise("use schema " + name, "USAGE ON SCHEMA " + name);
      default -> table(denied.group(2));
    };
  }

  private Optional<String> function(String name) {
    return inCatalog(name, FUNCTIONS, name).stream()
        .findFirst()
        .flatMap(function -> advise("call " + function, "EXECUTE ON FUNCTION " + function));
  }

  private Optional<String> table(String name) {
    List<String> tables = inCatalog(name, TABLES, name, stateSchema);
    if (tables.contains(stateSchema + "." + Names.sql(name))) {
      return advise(
          "use the tables in schema " + stateSchema, "ALL ON ALL TABLES IN SCHEMA " + stateSchema);
    }
    // With none, it is a view's owner who lacks the privilege.
    return tables.isEmpty() ? Optional.empty() : Optional.of(select(login.user(), tables));
  }

  /** The server names an object without its schema, so the catalog has to supply that. */
  private List<String> inCatalog(String name, String query, Object... parameters) {
    try (Connection connection = login.connect(Map.of(), "set search_path = ''")) {
      return Statements.query(connection, query, row -> row.getString(1), parameters);
    } catch (SQLException unreachable) {
      return List.of(Names.sql(name));
    }
  }

  private Optional<String> advise(String action, String privilege) {
    return Optional.of(advice(login.user(), action, grant(privilege, login.user())));
  }

  private static String advice(String user, String action, String grant) {
    return "The PostgreSQL user %s may not %s. As an administrator, run: %s"
        .formatted(user, action, grant);
  }

  private static String grant(String privilege, String user) {
    return "GRANT " + privilege + " TO " + Names.sql(user) + ";";
  }
}
