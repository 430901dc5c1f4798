package io.backhaul.plugins.http;

import static io.backhaul.plugins.http.Given.holding;
import static io.backhaul.plugins.http.Given.insert;
import static io.backhaul.spi.destination.Operation.INSERT;
import static io.backhaul.spi.destination.Operation.UPDATE;
import static io.backhaul.spi.destination.Outcome.DELIVERED;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Target;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SegmentEventsTest extends Loopback {
  @Test
  void anIdentifyHasTheKeyAsItsUserAndIsTheSameOnARetry() {
    Target target = target("{'format':'identify'}");
    Change ada =
        new Given.Row(
            "7",
            INSERT,
            41,
            false,
            Given.json("{'email':null,'traits':{'score':0.00000001},'context':{'ip':'0.0.0.0'}}"));
    write(target, ada);
    write(target, ada);

    assertThat(lines())
        .hasSize(2)
        .containsOnly(
            "POST /api/v1/identify {'type':'identify','userId':'7','timestamp':'2026-03-01T10:00:00Z','messageId':'run1-41',"
                + "'context':{'ip':'0.0.0.0'},'traits':{'email':null,'score':0.00000001}}");
    assertThat(target.operations()).containsExactly(INSERT, UPDATE);
  }

  @Test
  void aTrackTakesItsUserNameAndTimeFromTheRow() {
    write(
        target("{'format':'track'}"),
        insert(
            "order-1",
            "{'user_id':12,'event':'Paid','timestamp':'2025-01-01T00:00:00Z','total':9.90}"));

    assertThat(lines())
        .containsExactly(
            "POST /api/v1/track {'type':'track','userId':'12','event':'Paid','timestamp':'2025-01-01T00:00:00Z','messageId':'run1-0','properties':{'total':9.90}}");
  }

  @Test
  void eventsThatSegmentWouldDropAreUnfitAndTheRestOfTheBatchGoes() {
    List<Outcome> outcomes =
        write(
            target("{'format':'track','event':'Seen','batch_size':10}"),
            insert("1", "{'anonymousId':null}"),
            insert("2", "{'anonymousId':'a2'}"),
            insert("3", "{'anonymousId':'a3','note':'" + "x".repeat(33_000) + "'}"));

    assertThat(((Outcome.Unfit) outcomes.get(0)).reason()).contains("anonymousId");
    assertThat(outcomes.get(1)).isEqualTo(DELIVERED);
    assertThat(((Outcome.Unfit) outcomes.get(2)).reason()).contains("32 KB");
    assertThat(lines())
        .containsExactly(
            "POST /api/v1/batch {'batch':[{'type':'track','anonymousId':'a2','event':'Seen','timestamp':'2026-03-01T10:00:00Z','messageId':'run1-0','properties':{}}]}");
  }

  @Test
  void theFullestBatchThatTheHostMayBuildFitsTheLimit() {
    Target target = target("{'format':'identify','batch_size':5000}");
    String padding = "x".repeat(target.batchBytes() / target.batchRows() - "{'v':''}".length());
    Change[] batch =
        IntStream.range(0, target.batchRows())
            .mapToObj(at -> holding(new UUID(0, at).toString(), padding))
            .toArray(Change[]::new);

    assertThat(write(target, batch)).containsOnly(DELIVERED).hasSizeLessThanOrEqualTo(2500);
    assertThat(received().get(0).getBody().length).isLessThanOrEqualTo(500_000);
  }

  @Test
  void aBatchThatLongKeysTakePastTheLimitIsHandedBackForSplitting() {
    List<Change> batch =
        IntStream.range(0, 1000).mapToObj(at -> insert("k".repeat(500) + at, "{}")).toList();

    assertThat(target("{'format':'identify','batch_size':1000}").write(batch, CLIENT, run))
        .isInstanceOf(Outcomes.Refused.class);
    assertThat(received()).isEmpty();
  }
}
