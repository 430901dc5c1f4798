package io.backhaul.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.SyncException;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.JsonBuffer;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Listed;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Relation;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.Trait;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What the host relies on in a source plugin. Extend it, and say how to reach a warehouse in which
 * it may create tables.
 */
public abstract class SourceContract {
  private static final Map<String, String> STANDARD_VALUES =
      Map.of(
          "cast(9007199254740993 as bigint)", "9007199254740993",
          "cast('-1.50' as decimal(10,2))", "-1.50",
          "cast('true' as boolean)", "true",
          "cast('Zoë \"z\" {0}?' as varchar)", "\"Zoë \\\"z\\\" {0}?\"",
          "cast(null as varchar)", "null",
          "cast('2026-01-01' as date)", "\"2026-01-01\"");

  protected abstract Source source();

  /** An existing schema for the suite's tables, as it is written in SQL. */
  protected abstract String schema();

  /** A query that takes at least a minute. */
  protected abstract String slowQuery();

  /** An expression for each of the warehouse's own types, and the JSON that it must arrive as. */
  protected abstract Map<String, String> values();

  @Test
  void aTableIsListedAndDescribedUnderTheNameThatItIsListedBy() throws SQLException {
    try (Session session = source().open()) {
      String table = table(session, "id bigint, \"Full name\" varchar, born date");
      Listed listed =
          session.tables().stream()
              .filter(it -> it.name().equalsIgnoreCase(table))
              .findFirst()
              .orElseThrow();

      List<Column> columns = session.begin(new Model.Table(listed.name())).columns();

      assertThat(listed.view()).isFalse();
      assertThat(columns)
          .extracting(Column::name)
          .containsExactly(own("id"), "Full name", own("born"));
      assertThat(columns).extracting(Column::temporal).containsExactly(false, false, true);
    }
  }

  @Test
  void aModelThatIsMissingOrMoreThanOneQueryIsRefusedAndChangesNothing() throws SQLException {
    try (Session session = source().open()) {
      String table = table(session, "id bigint");
      execute(session, "insert into " + table + " values (1)");
      for (Model model :
          List.of(
              new Model.Table(schema() + ".no_such_table"),
              new Model.Table(table + "; delete from " + table),
              new Model.Query("delete from " + table),
              new Model.Query("select 1 as id; delete from " + table),
              new Model.Query("select 1 as id) m; delete from " + table + " where (true"),
              new Model.Query(" -- nothing"))) {
        assertThatThrownBy(() -> describe(model)).as("%s", model).isInstanceOf(SyncException.class);
      }
      assertThat(json(session, "select id from " + table, dialect().integerType()))
          .containsExactly("1");
    }
  }

  @Test
  void everyValueArrivesExactlyAndIsItsOwnKey() throws SQLException {
    Map<String, String> all = new TreeMap<>(STANDARD_VALUES);
    all.putAll(values());
    for (Map.Entry<String, String> value : all.entrySet()) {
      try (Session session = source().open()) {
        Copy copy = copy(session, "select " + value.getKey() + " as v");
        String expected = value.getValue();

        assertThat(json(session, copy.select(dialect().readable(copy.type())), copy.type()))
            .as(value.getKey())
            .containsExactly(expected);
        assertThat(
                json(
                    session,
                    copy.select(dialect().keyText(List.of(copy.type()))),
                    dialect().textType()))
            .as("the key of " + value.getKey())
            .containsExactly(expected.matches("null|\".*") ? expected : quoted(expected));
      }
    }
  }

  @Test
  void aKeyOfSeveralColumnsIsAJsonArrayOfTextsOrNull() throws SQLException {
    String key = dialect().keyText(List.of(dialect().integerType(), dialect().textType()));
    try (Session session = source().open()) {
      String table = table(session, "n bigint, t varchar");
      execute(session, "insert into " + table + " values (1, 'a\",b'), (2, null)");

      assertThat(
              json(
                  session,
                  "select " + fill(key, "n", "t") + " from " + table + " order by n",
                  dialect().textType()))
          .containsExactly(quoted("[\"1\",\"a\\\",b\"]"), "null");
    }
  }

  @Test
  void textsDifferByCaseAndSpaceAndFromNullButNullsDoNot() throws SQLException {
    String differs = fill(dialect().differs(dialect().textType()), "a", "b");
    try (Session session = source().open()) {
      String table = table(session, "n bigint, a varchar, b varchar");
      execute(
          session,
          "insert into "
              + table
              + " values (1, 'a', 'A'), (2, 'a', 'a '), (3, '', null), (4, null, null), (5, 'a', 'a')");

      assertThat(
              json(
                  session,
                  "select n from %s where not %s order by n".formatted(table, differs),
                  dialect().integerType()))
          .containsExactly("4", "5");
    }
  }

  @Test
  void loadedRowsKeepTheirValuesAndBelongToTheTransaction() throws SQLException {
    String text = "tab\t line\n back\\slash 'quote' ? 😀";
    List<String> columns = Stream.of("n", "t", "b", "seen").map(this::own).toList();
    List<Object[]> rows =
        List.of(
            new Object[] {null, null, null, null},
            new Object[] {
              Long.MAX_VALUE, text, true, Instant.parse("2026-03-08T10:30:00.123456Z")
            });
    try (Session session = source().open()) {
      String table = table(session, "n bigint, t varchar, b boolean, seen timestamptz");
      session.jdbc().setAutoCommit(false);
      session.load(table, columns, rows);
      session.jdbc().rollback();
      session.load(table, columns, rows);
      session.jdbc().commit();

      String kept =
          "n = %s and b and seen = cast('2026-03-08 10:30:00.123456+00:00' as timestamptz)"
              .formatted(Long.MAX_VALUE);
      assertThat(
              json(
                  session,
                  "select t from %s where n is null or (%s)".formatted(table, kept),
                  dialect().textType()))
          .containsExactlyInAnyOrder("null", quoted(text));
    }
  }

  @Test
  void aLeaseHasOneHolderAndIsFreeAsSoonAsItIsClosed() throws SQLException {
    Lease first = source().tryLease("contract").orElseThrow();
    try (first;
        Lease other = source().tryLease("contract_1").orElseThrow();
        Session session = first.open()) {
      assertThat(first.held()).isTrue();
      assertThat(source().tryLease("contract")).isEmpty();
      assertThat(session.jdbc().getAutoCommit()).isTrue();
    }

    assertThat(first.held()).isFalse();
    try (Lease second = source().tryLease("contract").orElseThrow()) {
      assertThat(second.held()).isTrue();
    }
  }

  @Test
  void aCancelStopsAStatementThatTheHostMade() throws SQLException {
    ScheduledExecutorService canceler = Executors.newSingleThreadScheduledExecutor();
    try (Session session = source().open()) {
      // Again and again, as the host does, since one that comes too early has no effect.
      Future<?> cancels =
          canceler.scheduleWithFixedDelay(session::cancel, 200, 200, TimeUnit.MILLISECONDS);

      assertThatThrownBy(() -> execute(session, slowQuery()))
          .isInstanceOfSatisfying(
              SQLException.class,
              it -> assertThat(source().explain(it)).hasMessageContaining("cancel"));
      cancels.cancel(false);
    } finally {
      canceler.shutdownNow();
    }
  }

  /** A table that holds a model's one column, as v. */
  private record Copy(String table, String type) {
    String select(String template) {
      return "select " + fill(template, "v") + " from " + table;
    }
  }

  private Copy copy(Session session, String query) throws SQLException {
    Relation relation = session.begin(new Model.Query(query + "; -- the end"));
    Column column = relation.columns().get(0);
    String table =
        dialect().traits().contains(Trait.COMMITTING_DDL)
            ? source().stateSchema() + ".copied"
            : "copied";
    execute(session, "create temporary table " + table + " (v " + column.storedType() + ")");
    String insert =
        "insert into %s select %s from %s m"
            .formatted(table, fill(column.store(), "m.v"), relation.sql());
    assertThat(session.stage(insert)).isOne();
    return new Copy(table, column.storedType());
  }

  private void describe(Model model) {
    try (Session session = source().open()) {
      session.begin(model);
    } catch (SQLException e) {
      throw source().explain(e);
    }
  }

  private String table(Session session, String columns) throws SQLException {
    String name = schema() + ".t" + UUID.randomUUID().toString().substring(0, 8);
    execute(session, "create table " + name + " (" + columns + ")");
    return name;
  }

  private Dialect dialect() {
    return source().dialect();
  }

  private String own(String name) {
    return dialect().traits().contains(Trait.UPPER_CASE_NAMES)
        ? name.toUpperCase(Locale.ROOT)
        : name;
  }

  private static List<String> json(Session session, String select, String type)
      throws SQLException {
    List<String> values = new ArrayList<>();
    session.read(
        select,
        List.of(type),
        row -> {
          JsonBuffer out = new JsonBuffer(1 << 20);
          row.writeJson(0, out);
          values.add(new String(out.toBytes(), UTF_8));
        });
    return values;
  }

  private static void execute(Session session, String sql) throws SQLException {
    try (Statement statement = session.jdbc().createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  private static String fill(String template, String... expressions) {
    String filled = template;
    for (int index = 0; index < expressions.length; index++) {
      filled = filled.replace("{" + index + "}", expressions[index]);
    }
    return filled;
  }

  private static String quoted(String text) {
    return new String(new JsonBuffer(1 << 20).string(text).toBytes(), UTF_8);
  }
}
