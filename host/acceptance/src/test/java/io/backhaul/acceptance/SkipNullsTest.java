package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class SkipNullsTest extends Scenario {
  private static final String SKIPPING =
      TABLE
          + BATCHES
          + """
          mapping:
            ä: {column: a, skip_nulls: true}
            t.b: {column: b, skip_nulls: True}
            t.c: {column: c, skip_nulls: true}
            id: id
            kept: {column: a}
            z: {column: c, skip_nulls: true}
          """;

  @Test
  void aSkippedNullIsLeftOutWhereverItStandsAndSentOnceItIsNoLongerSkipped() {
    sql(
        """
        create table customers (id int, a text, b int, c boolean);
        insert into customers values (1, null, null, null), (2, 'null', null, false), (3, '', 0, null)""");
    rig.define(SKIPPING);

    run("added=3 succeeded=3");
    assertThat(bodies())
        .containsExactly(
            """
            [{"t":{},"id":1,"kept":null},\
            {"ä":"null","t":{"c":false},"id":2,"kept":"null","z":false},\
            {"ä":"","t":{"b":0},"id":3,"kept":""}]""");

    rig.define(SKIPPING.replace("skip_nulls: True", "skip_nulls: false"));
    run("changed=3 succeeded=3");
    assertThat(bodies().get(0)).contains("{\"t\":{\"b\":null},\"id\":1");
  }

  @Test
  void aWordOtherThanTrueOrFalseIsRefused() {
    assertThatThrownBy(() -> rig.define(SKIPPING.replace("True", "yes")))
        .hasMessageContaining("skip_nulls")
        .hasMessageContaining("Expected true or false");
  }
}
