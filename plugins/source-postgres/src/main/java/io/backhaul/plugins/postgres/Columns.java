package io.backhaul.plugins.postgres;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/** Finds a model's columns, and for each a built-in type that can hold it. */
final class Columns {
  /** Steps through domains and arrays down to the type of the values within. */
  private static final String INNERMOST =
      """
      with recursive step(place, id, modifier, arrays, depth) as (
        select place, cast(id as oid), modifier, 0, 0
        from unnest(?, ?) with ordinality given(id, modifier, place)
        union all
        select place, coalesce(e.oid, t.typbasetype), greatest(modifier, t.typtypmod),
               arrays + cast(e.oid is not null as integer), depth + 1
        from step join pg_type t on t.oid = id
        left join pg_type e on e.oid = t.typelem and e.typarray = t.oid
        where t.typtype = 'd' or e.oid is not null)
      select distinct on (place) t.typname, format_type(id, modifier) as declared, arrays,
        t.typnamespace = cast('pg_catalog' as regnamespace) as built_in,
        t.typtype = 'c' or t.typname in ('record', '_record', 'hstore') and t.typtype <> 'e'
          or arrays > 1 as structured,
        has_schema_privilege(t.typnamespace, 'usage') and has_type_privilege(id, 'usage') as usable
      from step join pg_type t on t.oid = id
      order by place, depth desc
      """;

  private Columns() {}

  /** Plans the select, which checks its privileges too, but reads no row. */
  static List<Column> describe(Connection connection, String select) throws SQLException {
    List<Field> fields = ReadOnly.run(connection, () -> fields(connection, select + " m limit 0"));
    if (fields.isEmpty()) {
      throw new SyncException("The model has no columns. Select at least its key.");
    }
    Set<String> names = new HashSet<>();
    for (Field field : fields) {
      if (!names.add(field.getColumnLabel())) {
        throw new SyncException(
            "The query has more than one column named %s. Give each its own name with AS."
                .formatted(Names.sql(field.getColumnLabel())));
      }
    }
    return Statements.query(
        connection,
        INNERMOST,
        type -> column(fields.get(type.getRow() - 1).getColumnLabel(), type),
        fields.stream().mapToInt(Field::getOID).toArray(),
        fields.stream().mapToInt(Field::getMod).toArray());
  }

  private static Column column(String name, ResultSet type) throws SQLException {
    if (type.getBoolean("structured")) {
      return new Column(name, "json", "json", "to_json({0})", false);
    }
    String own = type.getString("typname");
    boolean builtIn = type.getBoolean("built_in");
    String element = builtIn ? storedName(own) : "text";
    // Text does not always turn back into the other built-in types: a regclass may be gone.
    boolean restorable =
        builtIn
            ? !element.equals("text") || Set.of("varchar", "name", "char").contains(own)
            : type.getBoolean("usable");
    String brackets = type.getInt("arrays") == 0 ? "" : "[]";
    StoredType stored = StoredType.of(element + brackets);
    String cast = "cast({0} as " + element + brackets + ")";
    return new Column(
        name,
        (restorable ? type.getString("declared") : "text") + brackets,
        element + brackets,
        // A column's own collation may call different texts equal.
        stored.isCollatable() ? "(" + cast + " collate \"default\")" : cast,
        stored.isTemporal());
  }

  private static String storedName(String builtIn) {
    return switch (builtIn) {
      case "money" -> "numeric";
      // With no modifier, bit means bit(1).
      case "bit" -> "varbit";
      default -> Kind.named(builtIn).isPresent() ? builtIn : "text";
    };
  }

  /** JDBC's metadata has neither the type's id nor its exact modifier. */
  private static List<Field> fields(Connection connection, String select) throws SQLException {
    List<Field> described = new ArrayList<>();
    QueryExecutor executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
    ResultHandlerBase handler =
        new ResultHandlerBase() {
          @Override
          public void handleResultRows(
              Query query, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
            described.addAll(List.of(fields));
          }

          @Override
          public void handleWarning(SQLWarning warning) {
            // A notice says nothing about the columns.
          }
        };
    executor.execute(
        executor.createSimpleQuery(select), null, handler, 0, 0, QueryExecutor.QUERY_ONESHOT);
    return described;
  }
}
