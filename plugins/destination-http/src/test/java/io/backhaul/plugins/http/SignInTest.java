package io.backhaul.plugins.http;

import static io.backhaul.plugins.http.Given.insert;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.backhaul.spi.Secret;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Destination;
import io.backhaul.testkit.PlainClient;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest extends Loopback {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "'type':'basic','username':'ada','password':'pw' | Authorization | Basic YWRhOnB3",
        "'type':'basic','username':'abc123','password':'' | Authorization | Basic YWJjMTIzOg==",
        "'type':'basic','username':'abc123' | Authorization | Basic YWJjMTIzOg==",
        "'type':'bearer','token':'t0k\\n' | Authorization | Bearer t0k",
        "'type':'header','name':'X-Pass','value':'v' | X-Pass | v"
      })
  void fixedCredentialsReachTheServer(String auth, String header, String value) {
    Destination destination = destination("'auth':{" + auth + "}");
    Credentials credentials = destination.signIn(CLIENT);

    destination.check(new PlainClient(credentials.headers()));

    assertThat(received())
        .singleElement()
        .satisfies(request -> assertThat(request.getHeader(header)).isEqualTo(value));
  }

  @Test
  void aCredentialAmongTheHeadersIsHandedOverAsASecretAndKeptOutOfPreviews() {
    Destination destination = destination("'headers':{'X-Api-Key':'k3y','X-Team':'data'}");

    assertThat(destination.signIn(CLIENT).headers())
        .containsExactly(entry("X-Api-Key", new Secret("k3y")));
    assertThat(
            Given.target(destination, "{'upsert':{}}")
                .preview(List.of(insert("1", "{}")), run)
                .get(0)
                .headers())
        .containsOnlyKeys("X-Team", "Content-Type");
  }

  @Test
  void oauthAsksForATokenWithBasicAuthAndReportsItsLifetime() {
    answer(200, "{'access_token':'t1','expires_in':'3600'}");

    Credentials credentials = oauth(",'scope':['read','write'],'audience':'crm'").signIn(CLIENT);

    assertThat(credentials)
        .isEqualTo(
            new Credentials(
                Map.of("Authorization", new Secret("Bearer t1")),
                Optional.of(Duration.ofHours(1))));
    assertThat(lines())
        .containsExactly(
            "POST /token?tenant=1 grant_type=client_credentials&scope=read%20write&audience=crm");
    assertThat(received().get(0).getHeader("Authorization"))
        .isEqualTo("Basic " + Base64.getEncoder().encodeToString("app:s3%26cret".getBytes(UTF_8)));
  }

  @Test
  void oauthCanSendTheClientInTheBody() {
    answer(200, "{'access_token':'t1'}");

    assertThat(oauth(",'client_auth':'body'").signIn(CLIENT).lifetime()).isEmpty();
    assertThat(lines())
        .containsExactly(
            "POST /token?tenant=1 grant_type=client_credentials&client_id=app&client_secret=s3%26cret");
    assertThat(received().get(0).containsHeader("Authorization")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 400})
  void aRefusedSignInSaysWhyWithoutAnySecret(int status) {
    answer(
        status,
        "{'error':'invalid_client','error_description':'s3&cret is wrong','id_token':'leak'}");

    assertThatThrownBy(() -> oauth("").signIn(CLIENT))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining("invalid_client")
        .hasMessageNotContainingAny("cret is", "leak");
  }

  @Test
  void aCheckWithNoPathSaysWhatItDidNotVerify() {
    answer(404, "");

    assertThat(destination("").check(CLIENT)).contains("reachable", "404", "does not verify");
    assertThat(lines()).containsExactly("HEAD /api/");
  }

  @Test
  void aCheckPathMustSucceed() {
    Destination destination = destination("'check_path':'/me'");
    assertThat(destination.check(CLIENT)).contains("GET /api/me answered 200");
    answer(403, "");

    assertThatThrownBy(() -> destination.check(CLIENT))
        .isInstanceOf(SyncException.class)
        .hasMessageContaining("403");
  }

  private static Destination oauth(String more) {
    return destination(
        "'auth':{'type':'oauth2','token_url':'%s/token?tenant=1','client_id':'app','client_secret':'s3&cret'%s}"
            .formatted(url(), more));
  }
}
