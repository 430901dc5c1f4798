package io.backhaul.plugins.http;

import static io.backhaul.plugins.http.Given.change;
import static io.backhaul.plugins.http.Given.holding;
import static io.backhaul.plugins.http.Given.insert;
import static io.backhaul.spi.destination.Operation.DELETE;
import static io.backhaul.spi.destination.Operation.UPDATE;
import static io.backhaul.spi.destination.Outcome.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Target;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestsTest extends Loopback {
  private final Change ada = insert("1", "{'id':1,'name':'Ada'}");
  private final Change bo = insert("2", "{'id':2,'name':'Bo'}");

  @Test
  void aRowIsOneObjectAndABatchIsAnArrayEvenOfOne() {
    assertThat(write(target("{'upsert':{'path':'people'}}"), ada)).containsExactly(DELIVERED);
    Target batched = target("{'batch_size':10,'upsert':{'path':'/people?op={{ operation }}'}}");
    assertThat(write(batched, ada, bo)).containsExactly(DELIVERED, DELIVERED);
    write(batched, bo);

    assertThat(lines())
        .containsExactly(
            "POST /api/people {'id':1,'name':'Ada'}",
            "POST /api/people?op=insert [{'id':1,'name':'Ada'},{'id':2,'name':'Bo'}]",
            "POST /api/people?op=insert [{'id':2,'name':'Bo'}]");
    assertThat(received().get(0).getHeader("Content-Type")).isEqualTo("application/json");
  }

  @Test
  void eachOperationGoesToItsOwnEndpoint() {
    Target target =
        target(
            "{'insert':{},'update':{'method':'PATCH','path':'/p/{{key}}'},'delete':{'path':'/p/{{ key }}'}}");
    write(target, ada);
    write(target, change(UPDATE, "1", "{'id':1}"));
    write(target, change(DELETE, "1", "{'id':1}"));

    assertThat(lines())
        .containsExactly(
            "POST /api/ {'id':1,'name':'Ada'}",
            "PATCH /api/p/1 {'id':1}",
            "DELETE /api/p/1 {'id':1}");
    assertThat(target("{'update':{}}").operations()).containsExactly(UPDATE);
  }

  @Test
  void anEmptyBodySettingSendsNoBody() {
    write(target("{'delete':{'path':'/p/{{ key }}','body':''}}"), change(DELETE, "1", "{'id':1}"));

    assertThat(lines()).containsExactly("DELETE /api/p/1");
    assertThat(received().get(0).containsHeader("Content-Type")).isFalse();
  }

  @Test
  void aWholePlaceholderKeepsItsTypeAndDigitsAndOneInTextIsText() {
    Target target =
        target(
            """
        {'upsert':{'body':{'n':'{{ row.n }}','text':'n={{ row.n }}{{ row.none }}!','none':'{{ row.none }}',
          'deep':['{{ row.meta }}','{{ row.meta.list.1 }}','{{ row.meta.absent }}','{{ row.a.b }}'],
          'key':'{{ key }}','fixed':[0.00000010,true,null,{}]}}}""");

    write(
        target,
        insert(
            "7",
            "{'n':0.00000001,'none':null,'meta':{'list':[0.00000002,9007199254740993]},'a.b':false}"));

    assertThat(lines())
        .containsExactly(
            "POST /api/ {'n':0.00000001,'text':'n=0.00000001!','none':null,"
                + "'deep':[{'list':[0.00000002,9007199254740993]},9007199254740993,null,false],"
                + "'key':'7','fixed':[0.00000010,true,null,{}]}");
  }

  @Test
  void aBatchTakesAnEnvelopeAndAShapeForEachRow() {
    write(
        target(
            "{'batch_size':5,'upsert':{'body':{'op':'{{ operation }}','data':'{{ rows }}'},'item':{'ref':'{{ row.id }}'}}}"),
        ada,
        bo);
    write(target("{'batch_size':5,'upsert':{'body':'{{ key }}'}}"), ada, bo);

    assertThat(lines())
        .containsExactly(
            "POST /api/ {'op':'insert','data':[{'ref':1},{'ref':2}]}", "POST /api/ ['1','2']");
  }

  @Test
  void aFormNestsInBracketsAndClearsWithAnEmptyValue() {
    Target target = target("{'format':'form','upsert':{}}");
    write(
        target,
        insert(
            "1", "{'a b':'x&y=+é','n':1.50,'gone':null,'m':{'tags':['p',{'q':true}],'none':[]}}"));

    assertThat(received().get(0).getBodyAsString().replace("%5B", "[").replace("%5D", "]"))
        .isEqualTo("a%20b=x%26y%3D%2B%C3%A9&n=1.50&gone=&m[tags][0]=p&m[tags][1][q]=true&m[none]=");
    assertThat(received().get(0).getHeader("Content-Type"))
        .isEqualTo("application/x-www-form-urlencoded");
    assertThat(write(target, insert("2", "{'m':{'a][b':1}}")).get(0))
        .isInstanceOf(Outcome.Unfit.class);
  }

  @Test
  void anEndpointsHeadersReplaceTheDestinationsInAnyLetterCase() {
    Destination destination = destination("'headers':{'X-Team':'data','X-Zone':'eu'}");
    write(
        Given.target(
            destination,
            "{'upsert':{'headers':{'x-team':'t-{{ row.name }}','content-type':'application/vnd.api+json'}}}"),
        ada);

    LoggedRequest request = received().get(0);
    assertThat(request.header("X-Team").values()).containsExactly("t-Ada");
    assertThat(request.header("X-Zone").values()).containsExactly("eu");
    assertThat(request.header("Content-Type").values()).containsExactly("application/vnd.api+json");
  }

  @ParameterizedTest
  @CsvSource({
    "a/b,a%2Fb",
    "a?b#c,a%3Fb%23c",
    "a b+c,a%20b%2Bc",
    "'a\nb',a%0Ab",
    "Zoë,Zo%C3%AB",
    "a..b,a..b",
    "{{ key }},%7B%7B%20key%20%7D%7D"
  })
  void aKeyStaysOneValueInAPathAndAQuery(String key, String encoded) {
    write(target("{'upsert':{'path':'/p/{{ key }}/é?k={{ key }}&z=1'}}"), insert(key, "{}"));

    assertThat(received().get(0).getUrl())
        .isEqualTo("/api/p/%s/%%C3%%A9?k=%s&z=1".formatted(encoded, encoded));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"''", "null", "'.'", "'..'", "'../admin'", "'a/../..'", "'..;x'", "'..\\\\x'"})
  void aValueThatWouldLeadElsewhereIsUnfitAndNamed(String value) {
    List<Outcome> outcomes =
        write(
            target("{'upsert':{'path':'/{{ key }}/{{ row.v }}'}}"),
            insert("1", "{'v':" + value + "}"));

    assertThat(((Outcome.Unfit) outcomes.get(0)).reason()).startsWith("{{ row.v }} in upsert.path");
    assertThat(received()).isEmpty();
  }

  @Test
  void anEmptyQueryValueIsSentExceptInADelete() {
    Target target =
        target("{'upsert':{'path':'/p?e={{ row.e }}'},'delete':{'path':'/p?e={{ row.e }}'}}");
    write(target, insert("1", "{'e':null}"));

    assertThat(write(target, change(DELETE, "1", "{'e':null}")).get(0))
        .isInstanceOf(Outcome.Unfit.class);
    assertThat(lines()).containsExactly("POST /api/p?e= {'e':null}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\r\nX-Admin: 1", "Zoë", " a", "", "a\0"})
  void aValueThatAHeaderCannotCarryIsUnfitAndNamed(String value) {
    List<Outcome> outcomes =
        write(target("{'upsert':{'headers':{'X-V':'{{ row.v }}'}}}"), holding("1", value));

    assertThat(((Outcome.Unfit) outcomes.get(0)).reason())
        .startsWith("{{ row.v }} in upsert.headers.X-V");
    assertThat(received()).isEmpty();
  }

  @Test
  void aPreviewShowsTheRequestAndSendsNothing() {
    Target target = Given.target(destination("'gzip':true"), "{'upsert':{'path':'/p/{{ key }}'}}");

    Request request = target.preview(List.of(ada), run).get(0);

    assertThat(request.url()).hasToString(url() + "/api/p/1");
    assertThat(request.body()).isEqualTo(ada.json());
    assertThat(request.gzip()).isTrue();
    assertThat(received()).isEmpty();
  }
}
