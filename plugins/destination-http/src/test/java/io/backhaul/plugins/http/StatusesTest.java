package io.backhaul.plugins.http;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static io.backhaul.plugins.http.Given.change;
import static io.backhaul.plugins.http.Given.insert;
import static io.backhaul.spi.destination.Operation.DELETE;
import static io.backhaul.spi.destination.Operation.INSERT;
import static io.backhaul.spi.destination.Operation.UPDATE;
import static io.backhaul.spi.destination.Outcome.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Target;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusesTest extends Loopback {
  private static final String MIRROR =
      "{'upsert':{'path':'/p/{{ key }}'},'delete':{'path':'/p/{{ key }}'}}";
  private static final String APART =
      "{'insert':{'path':'/p'},'update':{'method':'PUT','path':'/p/{{ key }}?op={{ operation }}'}}";

  @ParameterizedTest
  @ValueSource(ints = {301, 302})
  void aRedirectIsARejectionThatShowsItsLocation(int status) {
    answer("/api/p/1", aResponse().withStatus(status).withHeader("Location", "/moved"));

    Outcome outcome = write(target(MIRROR), insert("1", "{}")).get(0);

    assertThat(((Outcome.Rejected) outcome).reason()).contains("/moved");
    assertThat(received()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 410})
  void deletingWhatIsGoneIsSettledOnlyOnceTheEndpointHasConfirmedADelete(int status) {
    answer("/api/p/gone", aResponse().withStatus(status));
    Target target = target(MIRROR);
    Change gone = change(DELETE, "gone", "{}");

    write(target, insert("1", "{}"));
    assertThat(((Outcome.Rejected) write(target, gone).get(0)).reason())
        .contains("delete.path is wrong");
    write(target, change(DELETE, "1", "{}"));
    write(target, change(DELETE, "2", "{}"));

    assertThat(write(target, gone)).containsExactly(DELIVERED);
    assertThat(target(MIRROR).write(List.of(gone), CLIENT, run.next()))
        .isEqualTo(new Outcomes.All(DELIVERED));
    assertThat(write(target, change(UPDATE, "gone", "{}")).get(0))
        .isInstanceOf(Outcome.Rejected.class);
    assertThat(run.remembered).hasSize(1);
  }

  @Test
  void anEditedDeletePathHasToProveItselfAgain() {
    write(target(MIRROR), change(DELETE, "1", "{}"));
    answer(404, "");

    assertThat(
            write(target("{'delete':{'path':'/typo/{{ key }}'}}"), change(DELETE, "2", "{}"))
                .get(0))
        .isInstanceOf(Outcome.Rejected.class);
  }

  @Test
  void notFoundNeverSettlesSeveralDeletesAtOnce() {
    Target target = target("{'batch_size':5,'delete':{'method':'POST','path':'/remove'}}");
    write(target, change(DELETE, "1", "{}"));
    answer(404, "");

    assertThat(
            target.write(
                List.of(change(DELETE, "2", "{}"), change(DELETE, "3", "{}")), CLIENT, run))
        .isInstanceOf(Outcomes.Refused.class);
  }

  @Test
  void anInsertThatMayHaveLandedBecomesAnUpdateOnConflict() {
    answer("/api/p", aResponse().withStatus(409).withBody("taken"));

    assertThat(write(target(APART), change(INSERT, "1", "{}"))).containsExactly(DELIVERED);
    assertThat(lines()).containsExactly("POST /api/p {}", "PUT /api/p/1?op=update {}");
  }

  @Test
  void aFirstInsertNeverOverwritesARecordThatIsSomeoneElses() {
    answer("/api/p", aResponse().withStatus(409).withBody("taken"));

    assertThat(write(target(APART), insert("1", "{}")))
        .containsExactly(new Outcome.Rejected("409", "taken"));
    assertThat(received()).hasSize(1);
  }

  @Test
  void theConflictIsStillToldWhenTheUpdateFailsToo() {
    answer(404, "unknown");
    answer("/api/p", aResponse().withStatus(409).withBody("email taken"));

    Outcome outcome = write(target(APART), change(INSERT, "1", "{}")).get(0);

    assertThat(((Outcome.Rejected) outcome).reason()).contains("unknown", "email taken");
  }

  @Test
  void multiStatusDeliversNothingUntilTheConnectionSaysWhereToLook() {
    answer(207, "{'errors':[{'id':1}]}");

    assertThat(((Outcome.Unconfirmed) write(target(MIRROR), insert("1", "{}")).get(0)).reason())
        .contains("row_errors");
  }
}
