package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.ID;
import static io.backhaul.acceptance.Rig.TABLE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig.Output;
import io.backhaul.json.Records;
import io.backhaul.run.Counts;
import io.backhaul.run.Run;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends Scenario {
  /** A column's type, a value and its JSON, and then another value that is easy to take for it. */
  private record Family(String type, String first, String json, String second, String changed) {}

  private static final List<Family> FAMILIES =
      List.of(
          new Family("boolean", "true", "true", "false", "false"),
          new Family("numeric", "1.0", "1.0", "1.00", "1.00"),
          new Family("double precision", "0", "0", "-0", "-0"),
          new Family("money", "1.5", "1.50", "2", "2.00"),
          new Family("character(3)", "a", "\"a  \"", "A", "\"A  \""),
          new Family("citext", "ab", "\"ab\"", "AB", "\"AB\""),
          new Family("text collate anycase", "ab", "\"ab\"", "AB", "\"AB\""),
          new Family("bytea", "\\x00ff", "\"AP8=\"", "", "\"\""),
          new Family("date", "infinity", "\"infinity\"", "-infinity", "\"-infinity\""),
          new Family(
              "timestamptz",
              "infinity",
              "\"infinity\"",
              "2026-01-01 01:00+01",
              "\"2026-01-01T00:00:00Z\""),
          new Family("time", "24:00", "\"24:00:00\"", "00:00", "\"00:00:00\""),
          new Family("interval", "1 day", "\"P1D\"", "24 hours", "\"PT24H\""),
          new Family("jsonb", "{\"n\": 1.0}", "{\"n\":1.0}", "{\"n\": 1.00}", "{\"n\":1.00}"),
          new Family("json", "[1, \"a\"]", "[1,\"a\"]", "[1, \"b\"]", "[1,\"b\"]"),
          new Family("mood", "ok", "\"ok\"", "sad", "\"sad\""),
          new Family("mood[]", "{ok,null}", "[\"ok\",null]", "{}", "[]"),
          new Family("price", "2", "2.00", "3", "3.00"),
          new Family("numeric[]", "{{1.0}}", "[[1.0]]", "{{1.00}}", "[[1.00]]"),
          new Family("numrange", "[1,2.0)", "\"[1,2.0)\"", "[1,2.00)", "\"[1,2.00)\""),
          new Family("pair", "(1,a)", "{\"n\":1,\"s\":\"a\"}", "(1,)", "{\"n\":1,\"s\":null}"),
          new Family("inet", "10.0.0.1", "\"10.0.0.1\"", "10.0.0.1/8", "\"10.0.0.1/8\""),
          new Family("box", "1,1,0,0", "\"(1,1),(0,0)\"", "2,2,1,1", "\"(2,2),(1,1)\""),
          new Family("bit(2)", "01", "\"01\"", "10", "\"10\""),
          new Family("xml", "<a/>", "\"<a/>\"", "<b/>", "\"<b/>\""));

  @ParameterizedTest
  @ValueSource(strings = {"table: customers", "query: select * from customers"})
  void everyTypeArrivesExactlyAndChangesWheneverItsJsonDoes(String model) {
    int count = FAMILIES.size();
    sql(
        """
        create extension citext;
        create collation anycase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        create type mood as enum ('ok', 'sad');
        create domain price as numeric(6, 2) not null;
        create type pair as (n int, s text);
        create table customers (id int, %s);
        insert into customers select g, %s from generate_series(0, %d) g"""
            .formatted(
                each(", ", n -> "c" + n + " " + FAMILIES.get(n).type()),
                each(", ", n -> "'" + FAMILIES.get(n).first() + "'"),
                count - 1));
    rig.define(model + "\nprimary_key: id\nmode: mirror\n" + ENDPOINTS);
    Run first = run("added=%d succeeded=%d".formatted(count, count));
    assertThat(bodies()).containsExactlyInAnyOrderElementsOf(payloads(false));
    runSendsNothing();
    List<String> before = rows("select * from customers order by id");

    sql(
        each(
            ";",
            n ->
                "update customers set c%d = '%s' where id = %d"
                    .formatted(n, FAMILIES.get(n).second(), n)));
    Run second = run("changed=%d succeeded=%d".formatted(count, count));

    assertThat(bodies()).containsExactlyInAnyOrderElementsOf(payloads(true));
    assertThat(exported(first, "row")).containsExactlyInAnyOrderElementsOf(payloads(false));
    assertThat(exported(second, "row")).containsExactlyInAnyOrderElementsOf(payloads(true));
    // A snapshot shows a composite as JSON.
    String columns =
        each(
            ", ",
            n ->
                FAMILIES.get(n).type().equals("pair")
                    ? "json_populate_record(null::pair, c" + n + ")"
                    : "c" + n);
    assertThat(rows("select id, " + columns + " from " + snapshot(first) + " order by id"))
        .isEqualTo(before);
    assertThat(rows("select id, " + columns + " from " + snapshot(second) + " order by id"))
        .isEqualTo(rows("select * from customers order by id"));
  }

  @Test
  void numbersKeepTheirDigitsInRequestsLogsAndExports() {
    String big = "12345678901234567890123456789012345678";
    sql(
        """
        create table customers (id bigint, n numeric);
        insert into customers values (9007199254740992, %s), (9007199254740993, 0.00000001)"""
            .formatted(big));
    rig.define(TABLE + ENDPOINTS);

    Run run = run("added=2 succeeded=2");

    String[] rows = {
      "{\"id\":9007199254740992,\"n\":" + big + "}", "{\"id\":9007199254740993,\"n\":0.00000001}"
    };
    assertThat(bodies()).containsExactlyInAnyOrder(rows);
    assertThat(rig.logged(run))
        .containsExactly("9007199254740992|insert|succeeded", "9007199254740993|insert|succeeded");
    assertThat(rig.cli("export", run.id(), "--format", "json").out()).contains(rows);
    assertThat(rig.cli("export", run.id()).out())
        .contains("\"9007199254740992\",\"" + big + "\"", "\"9007199254740993\",\"0.00000001\"");
  }

  @Test
  void aNumberThatJsonLacksRejectsItsRowAndShowsInTheExportAsItIs() {
    sql(
        """
        create table customers (id int, score float8, sums numeric[]);
        insert into customers values (1, 'NaN', null), (2, 1, '{1,-Infinity,2}'), (3, 1, null)""");
    rig.define(UPSERT);

    Run run = run("added=3 succeeded=1 rejected=2");

    assertThat(api.upsertedIds()).containsExactly("3");
    assertThat(exported(run, "error_code", "error_origin", "error_reason", "row"))
        .containsExactly(
            "null|pre_delivery|Column 'score' is NaN, which JSON cannot carry.|{\"id\":1,\"score\":\"NaN\",\"sums\":null}",
            "null|pre_delivery|Column 'sums' is -Infinity, which JSON cannot carry.|{\"id\":2,\"score\":1,\"sums\":[1,\"-Infinity\",2]}",
            "null|null|null|{\"id\":3,\"score\":1,\"sums\":null}");
    sql("update customers set score = 0 where id = 1");
    run("changed=1 resent=1 succeeded=1 rejected=1");
    assertThat(sent("score")).containsExactly("/upsert 0");
  }

  @Test
  void noZoneLocaleOrDateStyleChangesAPayload() {
    sql(
        """
        create table customers as select date '2026-01-01' as id,
          timestamp '2026-03-08 02:30:00.123456' as skipped,
          timestamptz '2026-01-01 00:00:00.000001+00' as instant,
          daterange('2026-01-02', '2026-02-01') as span, 1234.5::float8 as amount""");
    rig.define(TABLE + ENDPOINTS);
    String payload =
        "{\"id\":\"2026-01-01\",\"skipped\":\"2026-03-08T02:30:00.123456\",\"instant\":\"2026-01-01T00:00:00.000001Z\",\"span\":\"[2026-01-02,2026-02-01)\",\"amount\":1234.5}";
    run("added=1 succeeded=1");
    assertThat(bodies()).containsExactly(payload);

    for (List<String> place :
        List.of(
            List.of("America/Los_Angeles", "tr", "TR", "SQL, MDY"),
            List.of("Asia/Kolkata", "ar", "EG", "German, DMY"))) {
      sql(
          "alter database %1$s set timezone = '%2$s'; alter database %1$s set datestyle = '%3$s'"
              .formatted(rig.db.name(), place.get(0), place.get(3)));
      String options =
          "-Duser.timezone=%s -Duser.language=%s -Duser.country=%s"
              .formatted(place.get(0), place.get(1), place.get(2));
      api.forgetRequests();

      Output output =
          rig.launch(Map.of("JAVA_OPTS", options), "run", ID, "--full", "--json").finish();

      assertThat(output.code()).as(output.err()).isZero();
      assertThat(text(Records.read(output.lastLine().get("counts").toString(), Counts.class)))
          .isEqualTo("resent=1 succeeded=1");
      assertThat(bodies()).containsExactly(payload);
    }
  }

  @Test
  void csvGuardsOnlyTextAndRawCsvAndJsonKeepEveryValue() {
    sql(
        """
        create table customers as select -1 as id, '=1+1' as formula, -5 as n, '+15550100' as phone,
          'Zoë' as name, E'a,"b"\\n\\\\c' as mixed, null::text as absent, '' as empty""");
    rig.define(UPSERT);
    String run = run("added=1 succeeded=1").id();
    String csv =
        """
        primary_key,operation,status,error_code,error_origin,error_reason,row.id,row.formula,row.n,row.phone,row.name,row.mixed,row.absent,row.empty
        "-1","insert","succeeded",,,,"-1","'=1+1","-5","'+15550100","Zoë","a,""b""
        \\c",,""
        """;

    assertThat(rig.cli("export", run).out()).isEqualTo(csv);
    assertThat(rig.cli("export", run, "--raw").out()).isEqualTo(csv.replace("'", ""));
    assertThat(rig.cli("export", run, "--format", "json").out())
        .isEqualTo(
            """
            [
            {"primary_key":"-1","operation":"insert","status":"succeeded","error_code":null,"error_origin":null,"error_reason":null,"row":{"id":-1,"formula":"=1+1","n":-5,"phone":"+15550100","name":"Zoë","mixed":"a,\\"b\\"\\n\\\\c","absent":null,"empty":""}}
            ]
            """);
  }

  /** Row n has the second value in column n, once changed. */
  private static List<String> payloads(boolean changed) {
    return IntStream.range(0, FAMILIES.size())
        .mapToObj(
            id -> "{\"id\":%d,%s}".formatted(id, each(",", n -> member(n, changed && n == id))))
        .toList();
  }

  private static String member(int column, boolean changed) {
    Family family = FAMILIES.get(column);
    return "\"c" + column + "\":" + (changed ? family.changed() : family.json());
  }

  private static String each(String separator, IntFunction<String> column) {
    return IntStream.range(0, FAMILIES.size()).mapToObj(column).collect(joining(separator));
  }
}
