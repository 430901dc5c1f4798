package io.backhaul.plugins.http;

import static io.backhaul.plugins.http.Given.mistakes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.destination.Target;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void everyMistakeOfADestinationIsListedAtOnce() {
    assertThat(
            mistakes(
                () ->
                    Given.destination(
                        """
        {'base_url':'api.example.com','check_path':'/p/{{ key }}',
         'auth':{'type':'oauth2','client_id':'app','token':'t'},
         'headers':{'Bad Name':'x','Host':'h','authorization':'x','X-Op':'{{ operation }}','X-Line':'a\\nb'}}""")))
        .containsExactlyInAnyOrder(
            "base_url",
            "check_path",
            "auth.token",
            "auth.token_url",
            "auth.client_secret",
            "headers.Bad Name",
            "headers.Host",
            "headers.authorization",
            "headers.X-Op",
            "headers.X-Line");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ftp://h",
        "https://ada:hunter2@h/",
        "https://h?key=hunter2",
        "https://h/#hunter2",
        "https://h:70000",
        "https://h/a/../b",
        "https://[:]",
        "https://",
        "https://h/{{ key }}"
      })
  void anUnusableBaseUrlIsRefusedWithoutBeingRepeated(String url) {
    assertThatThrownBy(() -> Given.destination("{'base_url':'" + url + "'}"))
        .isInstanceOf(InvalidSettingsException.class)
        .hasMessageStartingWith("base_url: ")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void everyMistakeOfATargetIsListedAtOnce() {
    assertThat(
            mistakes(
                () ->
                    Given.target(
                        """
        {'batch_size':5,'event':'Paid',
         'upsert':{'path':'/p/{{ key }}','headers':{'X-Id':'{{ row.id }}'},'body':{'a':['{{ rows }}','{{ nope }}'],'b':'{{ key }}'}},
         'update':{'path':'/../p','body':{'fixed':1}},
         'row_errors':{'path':'$.errors','status':'ok'}}""")))
        .containsExactlyInAnyOrder(
            "event",
            "upsert.path",
            "upsert.headers.X-Id",
            "upsert.body.a[1]",
            "upsert.body.b",
            "update",
            "update.path",
            "update.body",
            "row_errors",
            "row_errors.path",
            "row_errors.success");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{} | \"\"",
        "{'upsert':{'body':{'all':'{{ rows }}'}}} | upsert.body.all",
        "{'upsert':{'body':{'{{ key }}':1}}} | upsert.body.{{ key }}",
        "{'upsert':{'body':'{{ key'}} | upsert.body",
        "{'upsert':{'item':'{{ key }}'}} | upsert.item",
        "{'upsert':{'path':'/p/{id}'}} | upsert.path",
        "{'upsert':{'path':'/p/{{ row }}'}} | upsert.path",
        "{'upsert':{'path':'https://other.example/p'}} | upsert.path",
        "{'upsert':{'path':'/%2e%2e/p'}} | upsert.path",
        "{'delete':{'path':'/p','body':''}} | delete",
        "{'format':'form','batch_size':2,'upsert':{}} | batch_size",
        "{'format':'form','upsert':{'body':[1]}} | upsert.body",
        "{'format':'identify','upsert':{'body':{}}} | upsert.body"
      })
  void aMistakeIsReportedAtItsKey(String settings, String key) {
    assertThat(mistakes(() -> Given.target(settings))).containsExactly(key);
  }

  @Test
  void onlyNamesThatReachNoMappedFieldAreMistakes() {
    Target target =
        Given.target(
            """
        {'match_on':'mail','row_errors':{'path':'e','key':'k','field':'nope'},
         'upsert':{'path':'/p/{{ row.emai }}','body':{'a':'{{ row.meta.x.0 }}','b':'{{ row.traits }}','c':'{{ row.traits.tier }}','d':'{{ row.Total € }}'}}}""");

    assertThat(
            mistakes(
                () ->
                    target.checkFields(
                        List.of(
                            List.of("email"),
                            List.of("meta"),
                            List.of("traits", "plan"),
                            List.of("Total €")))))
        .containsExactlyInAnyOrder("match_on", "row_errors.field", "upsert.path", "upsert.body.c");
  }

  @Test
  void aTrackNeedsANameAndSomeoneItBelongsTo() {
    assertThat(
            mistakes(() -> Given.target("{'format':'track'}").checkFields(List.of(List.of("id")))))
        .containsExactly("event", "format");
  }

  @Test
  void identityIsTheNormalisedAddressAndSurvivesANewToken() {
    assertThat(identity(" HTTPS://My_Api:443/v1/ ", "'type':'bearer','token':'old'"))
        .isEqualTo(identity("https://my_api/v1", "'type':'bearer','token':'new'"))
        .isEqualTo(Map.of("base_url", "https://my_api/v1"));
  }

  @Test
  void identityHasTheAccountUnlessItIsTheCredential() {
    assertThat(identity("http://h", "'type':'basic','username':'ada','password':'pw'"))
        .containsEntry("account", "ada");
    assertThat(
            identity(
                "http://h",
                "'type':'oauth2','token_url':'http://h/t','client_id':'app','client_secret':'s'"))
        .containsEntry("account", "app");
    assertThat(identity("http://h", "'type':'basic','username':'write-key'"))
        .containsOnlyKeys("base_url");
    assertThat(identity("http://h", "'type':'basic','username':'api-key','password':'X'"))
        .containsOnlyKeys("base_url");
  }

  private static Map<String, String> identity(String url, String auth) {
    return Given.target(
            Given.destination("{'base_url':'%s','auth':{%s}}".formatted(url, auth)),
            "{'upsert':{}}")
        .identity();
  }
}
