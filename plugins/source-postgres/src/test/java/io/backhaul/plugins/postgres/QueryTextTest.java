package io.backhaul.plugins.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.SyncException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select 1; drop table t | second statement at line 1, column 11
          select 1) m, (select 2 | closes a bracket that is not open at line 1, column 9
          select (1] | closes a bracket
          select (1 | opens a bracket at line 1, column 8
          select 'a | opens a string
          select e'a\\' | opens a string
          select "a | opens a quoted name
          select $x$ a $y$ | opens a dollar-quoted string
          select 1 /* /* */ | opens a comment
          select $1 | has a parameter
          ; -- nothing | is empty
          Insert into t values (1) | found INSERT at line 1, column 1
          with a as (select 1) delete from t | found DELETE
          """)
  void whatIsNotOneQueryIsRefusedWithItsPlace(String sql, String message) {
    assertThatThrownBy(() -> QueryText.statement(sql))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*) update from t",
        "with delete as (select 1) table delete",
        "(select 1) union (select 2)",
        "select 1 as a$b$, name'\\'",
        "select e'a'\n'\\';'",
        "select e'a''\\';'"
      })
  void unusualQueriesAreKeptWhole(String sql) {
    assertThat(QueryText.statement("\uFEFF" + sql + ";\r\n")).isEqualTo(sql);
  }

  @Property(seed = "1")
  void nothingInsideQuotesOrCommentsEndsTheQuery(
      @ForAll("noise") String noise, @ForAll("endings") String ending) {
    String query =
        String.join(
            ", ",
            "select '" + noise.replace("'", "''") + "'",
            "E'" + noise.replace("\\", "\\\\").replace("'", "\\'") + "'",
            "/* /* */ " + noise.replace("*", "") + " */ $tag$" + noise + "$tag$",
            "-- " + noise.replace("\n", "") + "\n(\"" + noise.replace("\"", "\"\"") + "\")");

    assertThat(QueryText.statement(query + ending)).isEqualTo(query);
    assertThatThrownBy(() -> QueryText.statement(query + ending + "\n; select 2"))
        .hasMessageContaining("second statement");
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("'\"\\;()[]$-/*e? \né").ofMaxLength(20);
  }

  @Provide
  Arbitrary<String> endings() {
    return Arbitraries.of(";", " ", "\r\n", "-- it's;\n", "/* ; /* ' */ */")
        .list()
        .ofMaxSize(5)
        .map(parts -> String.join("", parts));
  }
}
