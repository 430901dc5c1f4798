package io.backhaul.plugins.postgres;

import static java.util.stream.Collectors.toSet;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Relation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Starts the transaction of a model that is a table or a view. */
final class TableModel {
  private static final String FIND =
      """
      select format('%I.%I', n.nspname, c.relname)
      from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where c.relkind in ('r', 'p', 'v', 'm', 'f') and
      """;
  private static final String EXACT = "c.oid = to_regclass(?)";
  private static final String ANY_CASE =
      """
      (lower(?) = lower(n.nspname || '.' || c.relname) collate "default"
        or lower(?) = lower(c.relname collate "default") and pg_table_is_visible(c.oid))
      order by 1
      """;
  private static final Set<String> NOT_A_NAME = Set.of("42601", "42602", "0A000");

  private static final String STABLE =
      """
      with recursive family(member) as (
        select cast(to_regclass(?) as oid)
        union select inhrelid from pg_inherits join family on inhparent = member)
      select not c.relrowsecurity and has_table_privilege(c.oid, 'select') and not exists (
        select from family join pg_class m on m.oid = member where m.relkind not in ('r', 'p'))
      from pg_class c where c.oid = to_regclass(?)
      """;
  private static final String READABLE_COLUMNS =
      """
      select quote_ident(attname) from pg_attribute
      where attrelid = cast(cast(? as text) as regclass) and attnum > 0 and not attisdropped
        and has_column_privilege(attrelid, attnum, 'select')
      order by attnum
      """;

  /** An inheritance parent's index does not cover its children; a partitioned table's does. */
  private static final String UNIQUE_KEYS =
      """
      select array(
        select cast(attname as text) from pg_attribute
        where attrelid = c.oid and attnum = any (i.indkey[0:i.indnkeyatts - 1]))
      from pg_index i join pg_class c on c.oid = i.indrelid
      where c.oid = to_regclass(?) and i.indisunique and i.indisvalid
        and i.indpred is null and i.indexprs is null
        and (c.relkind = 'p' or not exists (select from pg_inherits where inhparent = c.oid))
      order by i.indexrelid
      """;

  private final Connection connection;
  private final String name;
  private final String user;

  TableModel(Connection connection, String name, String user) {
    this.connection = connection;
    this.name = name.strip();
    this.user = user;
  }

  Relation begin() throws SQLException {
    String table = find();
    boolean stable = isStable(table);
    connection.setAutoCommit(false);
    if (stable) {
      // A snapshot from before a swap or a TRUNCATE would show the new table as empty. Neither
      // statement takes one, and the lock keeps both away until the transaction ends.
      Statements.execute(
          connection,
          "set transaction isolation level repeatable read; lock %s in access share mode"
              .formatted(table));
      // What the name meant before the lock may have been swapped for a view.
      if (!isStable(table)) {
        connection.rollback();
        stable = false;
      }
    }
    List<String> readable =
        Statements.query(connection, READABLE_COLUMNS, row -> row.getString(1), table);
    if (readable.isEmpty()) {
      throw new SyncException(Grants.select(user, List.of(table)));
    }
    List<Column> columns =
        Columns.describe(connection, "select " + String.join(", ", readable) + " from " + table);
    return new Relation(table, columns, stable, uniqueKeys(table, columns));
  }

  private String find() throws SQLException {
    List<String> found = findExactly();
    if (found.isEmpty()) {
      String bare = name.replace("\"", "");
      found = Statements.query(connection, FIND + ANY_CASE, row -> row.getString(1), bare, bare);
    }
    if (found.isEmpty()) {
      throw new SyncException(
          "There is no table or view %s in database %s. Check the name, and give its schema as in public.customers."
              .formatted(name, connection.getCatalog()));
    }
    if (found.size() > 1) {
      throw new SyncException(
          "The table %s could be %s. Write one of these, with its quotes."
              .formatted(name, String.join(" or ", found)));
    }
    return found.get(0);
  }

  private List<String> findExactly() throws SQLException {
    try {
      return Statements.query(connection, FIND + EXACT, row -> row.getString(1), name);
    } catch (SQLException failure) {
      if (NOT_A_NAME.contains(String.valueOf(failure.getSQLState()))) {
        return List.of();
      }
      throw failure;
    }
  }

  private boolean isStable(String table) throws SQLException {
    return Statements.holds(connection, STABLE, table, table);
  }

  private List<Set<String>> uniqueKeys(String table, List<Column> columns) throws SQLException {
    Set<String> distinctAsText =
        columns.stream()
            .filter(column -> StoredType.of(column.storedType()).isScalar())
            .map(Column::name)
            .collect(toSet());
    return Statements.query(
            connection, UNIQUE_KEYS, row -> Set.of((String[]) row.getArray(1).getArray()), table)
        .stream()
        .filter(distinctAsText::containsAll)
        .toList();
  }
}
