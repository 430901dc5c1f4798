package io.backhaul.plugins.http;

import static io.backhaul.plugins.http.Given.insert;
import static io.backhaul.spi.destination.Outcome.DELIVERED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowErrorsTest extends Loopback {
  private static final String BY_KEY =
      "'path':'data.errors','key':'id','message':'why.text','code':'code'";

  private final Change[] rows = {
    insert("1", "{'email':'a@x'}"), insert("2", "{'email':'b@x'}"), insert("3", "{'email':'c@x'}")
  };

  @Test
  void theRowsThatASuccessReportsAreRejectedAndTheRestDelivered() {
    answer(200, "{'data':{'errors':[{'id':3,'why':{'text':'too old'},'code':'AGE'},{'id':'1'}]}}");

    assertThat(write(batched(BY_KEY), rows))
        .containsExactly(
            new Outcome.Rejected("200", "{\"id\":\"1\"}"),
            DELIVERED,
            new Outcome.Rejected("AGE", "too old"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'path':'e','key':'to','field':'email' | {'e':[{'to':'b@x'}]}",
        "'path':'e','index':'at' | {'e':[{'at':1}]}",
        "'path':'e','index':'at','first_index':1 | {'e':[{'at':2}]}",
        "'path':'.','key':'.' | [2]"
      })
  void aRowCanBeNamedByAFieldAPositionOrABareKey(String settings, String body) {
    answer(200, body);

    assertThat(kinds(write(batched(settings), rows)))
        .containsExactly("Delivered", "Rejected", "Delivered");
  }

  @Test
  void resultsInAnyOrderAreMatchedByKeyAndAMissingOneIsUnconfirmed() {
    answer(207, "{'results':[{'id':3,'ok':true},{'id':1,'ok':false}]}");

    assertThat(
            kinds(
                write(batched("'path':'results','key':'id','status':'ok','success':'true'"), rows)))
        .containsExactly("Rejected", "Unconfirmed", "Delivered");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{}", "{'data':{'errors':[]}}", "{'data':{'errors':null}}"})
  void anAnswerWithNoErrorsDeliversEveryRow(String body) {
    answer(200, body);

    assertThat(write(batched(BY_KEY), rows)).containsOnly(DELIVERED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<html>",
        " ",
        "{'data':{'errors':[",
        "[{'id':1}]",
        "'ok'",
        "{'data':{'errors':[{'id':9}]}}",
        "{'data':{'errors':[{}]}}",
        "{'data':{'errors':'quota'}}",
        "{'data':{'errors':{'2':'bad'}}}"
      })
  void anAnswerThatCannotBeReadOrMatchedDeliversNoRow(String body) {
    answer(200, body);

    assertThat(kinds(write(batched(BY_KEY), rows))).containsOnly("Unconfirmed");
  }

  @Test
  void aTruncatedAnswerDeliversNoRowEvenIfWhatArrivedParses() {
    Http cutShort =
        request -> new Response(200, Map.of(), "{}".getBytes(UTF_8), true, Duration.ZERO);

    Outcomes outcomes = batched(BY_KEY).write(List.of(rows), cutShort, run);

    assertThat(((Outcomes.All) outcomes).outcome()).isInstanceOf(Outcome.Unconfirmed.class);
  }

  @Test
  void anErrorThatFitsTwoRowsSettlesNeither() {
    answer(200, "{'e':[{'to':'a@x'}]}");

    assertThat(
            kinds(
                write(
                    batched("'path':'e','key':'to','field':'email'"),
                    rows[0],
                    rows[1],
                    insert("4", "{'email':'a@x'}"))))
        .containsExactly("Unconfirmed", "Delivered", "Unconfirmed");
  }

  @Test
  void aSingleRowsErrorNeedsNoKey() {
    answer(200, "{'ok':false,'error':'no such user'}");

    assertThat(write(target("{'upsert':{},'row_errors':{'path':'error'}}"), rows[0]))
        .containsExactly(new Outcome.Rejected("200", "no such user"));
  }

  private static Target batched(String rowErrors) {
    return target("{'batch_size':10,'upsert':{},'row_errors':{" + rowErrors + "}}");
  }

  private static List<String> kinds(List<Outcome> outcomes) {
    return outcomes.stream().map(outcome -> outcome.getClass().getSimpleName()).toList();
  }
}
