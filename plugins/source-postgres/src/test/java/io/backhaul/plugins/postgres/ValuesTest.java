package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.Json;
import io.backhaul.spi.source.Column;
import io.backhaul.spi.source.Dialect;
import io.backhaul.spi.source.Session;
import jakarta.json.JsonString;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  private static final Warehouse WAREHOUSE = new Warehouse();

  @BeforeAll
  static void createTypes() {
    WAREHOUSE.database.execute(
        """
        create extension citext;
        create extension hstore;
        create collation anycase (provider = icu, locale = '@colStrength=secondary', deterministic = false);
        create type mood as enum ('ok');
        create type pair as (n int, label text);
        create type span as range (subtype = float8);
        create domain price as numeric(6,2) not null check (value > 0);
        create domain feeling as mood;
        create domain numbers as int[];
        """);
  }

  @AfterAll
  static void drop() {
    WAREHOUSE.close();
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/values.txt", delimiter = '|', quoteCharacter = '`')
  void eachTypeArrivesExactlyAndItsKeyIsTheSameText(
      String expression, String declared, String stored, String json) throws SQLException {
    Warehouse.Arrival arrival = WAREHOUSE.arrival(expression);

    assertThat(arrival.json()).isEqualTo(json);
    assertThat(arrival.column().declaredType()).isEqualTo(declared);
    assertThat(arrival.column().storedType()).isEqualTo(stored);
    assertThat(arrival.key())
        .isEqualTo(Json.parse(json) instanceof JsonString text ? text.getString() : json);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/values.txt", delimiter = '|', quoteCharacter = '`')
  void eachStoredTypeCastsBackComparesGroupsAndMeasures(String expression) throws SQLException {
    Dialect dialect = WAREHOUSE.dialect;
    try (Session session = WAREHOUSE.source.open()) {
      Column column = Warehouse.copy(session, "select " + expression + " as v");
      String type = column.storedType();
      String again = Warehouse.fill(column.store(), "cast(v as " + column.declaredType() + ")");
      String none = "cast(null as " + type + ")";
      String differs = dialect.differs(type);
      String facts =
          String.join(
              ", ",
              Warehouse.fill(differs, "v", again),
              Warehouse.fill(differs, "v", none),
              Warehouse.fill(differs, none, none),
              Warehouse.fill(dialect.keyText(List.of(type)), none) + " is null",
              Warehouse.fill(dialect.size(type).orElse("0"), none),
              "count(*) over (partition by " + Warehouse.fill(dialect.comparable(type), "v") + ")");

      assertThat(Warehouse.texts(session, "select concat(" + facts + ") from copied"))
          .containsExactly("ftft01");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1.0 | 1.00
          0::float8 | '-0'
          'a'::citext | 'A'
          'a' collate anycase | 'A' collate anycase
          'a'::bpchar | 'a '::bpchar
          interval '1 day' | '24 hours'
          '{"a": 1.0}'::jsonb | '{"a": 1}'
          '{"a": 1, "b": 2}'::json | '{"b": 2, "a": 1}'
          box '(0,0),(1,4)' | '(0,0),(2,2)'
          array[1.0] | array[1.00]
          numrange(1.0, 2) | numrange(1, 2)
          """)
  void valuesThatPostgresCallsEqualDifferIfTheirJsonDoes(String one, String other)
      throws SQLException {
    try (Session session = WAREHOUSE.source.open()) {
      String type =
          Warehouse.copy(session, "select " + one + " v union all select " + other).storedType();
      String differs = Warehouse.fill(WAREHOUSE.dialect.differs(type), "a.v", "b.v");
      String comparable = Warehouse.fill(WAREHOUSE.dialect.comparable(type), "v");

      assertThat(Warehouse.texts(session, "select 1 from copied a, copied b where " + differs))
          .hasSize(2);
      assertThat(Warehouse.texts(session, "select 1 from copied group by " + comparable))
          .hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "'NaN'::float8, NaN",
        "'-Infinity'::float4, -Infinity",
        "'NaN'::numeric, NaN",
        "'Infinity'::numeric, Infinity",
        "'{-Infinity}'::numeric[], -Infinity",
        "'{NaN}'::float8[], NaN"
      })
  void numbersThatJsonLacksAreWrittenAsText(String expression, String name) throws SQLException {
    assertThat(WAREHOUSE.arrival(expression).json())
        .isEqualTo((expression.endsWith("[]") ? "[\"%s\"]" : "\"%s\"").formatted(name));
  }

  @Test
  void nullArrivesAsNull() throws SQLException {
    assertThat(WAREHOUSE.arrival("null::pair").json()).isEqualTo("null");
  }

  @Test
  void aCompositeKeyIsAnArrayOfStringsOrNull() throws SQLException {
    String key = WAREHOUSE.dialect.keyText(List.of("int8", "text", "timestamptz"));
    String select =
        """
        select %s from (values (1, 'a",b' collate "default", timestamptz '2026-01-01 00:00+00'),
          (2, null, now())) t(a, b, c)
        """;

    assertThat(WAREHOUSE.database.rows(select.formatted(Warehouse.fill(key, "a", "b", "c"))))
        .containsExactly("[\"1\",\"a\\\",b\",\"2026-01-01T00:00:00Z\"]", "null");
  }

  @Test
  void theSizeOfACompressedValueIsItsFullLength() throws SQLException {
    for (String value : List.of("repeat('x', 2000000)", "to_jsonb(repeat('x', 1999998))")) {
      try (Session session = WAREHOUSE.source.open()) {
        String type = Warehouse.copy(session, "select " + value).storedType();
        String size = Warehouse.fill(WAREHOUSE.dialect.size(type).orElseThrow(), "v");

        assertThat(Warehouse.texts(session, "select " + size + " from copied"))
            .containsExactly("2000000");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "Asia/Kolkata"})
  void noZoneOrStyleChangesAValue(String zone) throws SQLException {
    TimeZone before = TimeZone.getDefault();
    try (Warehouse styled = new Warehouse()) {
      for (String setting :
          List.of(
              "timezone = 'Pacific/Chatham'",
              "datestyle = 'German'",
              "intervalstyle = 'sql_standard'",
              "extra_float_digits = -5")) {
        styled.database.execute("alter database " + styled.database.name() + " set " + setting);
      }
      TimeZone.setDefault(TimeZone.getTimeZone(zone));

      assertThat(styled.arrival("date '2026-01-01'").json()).isEqualTo("\"2026-01-01\"");
      assertThat(styled.arrival("timestamp '2026-03-08 02:30:00.123456'").json())
          .isEqualTo("\"2026-03-08T02:30:00.123456\"");
      assertThat(styled.arrival("timestamptz '2026-03-08 02:30'").json())
          .isEqualTo("\"2026-03-08T02:30:00Z\"");
      assertThat(styled.arrival("row(interval '1 day', 1 / 3::float8)").json())
          .isEqualTo("{\"f1\":\"P1D\",\"f2\":0.3333333333333333}");
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void aDatabaseInAnotherEncodingGivesAndTakesText() throws SQLException {
    WAREHOUSE.database.execute(
        "create database western encoding 'WIN1252' locale 'C' template template0");
    try (Session session = WAREHOUSE.source(Map.of("database", "western")).open()) {
      Warehouse.execute(session, "create table notes (note text)");
      session.load("notes", List.of("note"), List.<Object[]>of(new Object[] {"Zoë € 日"}));

      for (String form : List.of("array[note]", "jsonb_build_array(note)")) {
        assertThat(WAREHOUSE.arrivals(session, "select " + form + " v from notes").get(0).json())
            .isEqualTo("[\"Zoë € ?\"]");
      }
    }
  }
}
