package io.backhaul.acceptance;

import static io.backhaul.acceptance.Faults.gap;
import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TokenRenewalTest {
  private final Rig rig = new Rig().withCustomers(200);
  private final FakeApi api = rig.api;
  private final FakeApi tokens = new FakeApi();
  private final AtomicInteger issued = new AtomicInteger();
  private final AtomicInteger batches = new AtomicInteger();

  @BeforeEach
  void define() {
    rig.define(
        "auth: {type: oauth2, token_url: '%s/token', client_id: me, client_secret: hunter22}"
            .formatted(tokens.url()),
        TABLE + batchesOf(5));
    tokens.behave(request -> issue());
  }

  @AfterEach
  void close() throws IOException {
    rig.close();
    tokens.close();
  }

  @Test
  void aTokenThatExpiresMidRunIsRenewedOnceForAllRequestsInFlight() {
    expireTheFirstTokenAfterTwoBatches();

    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    assertThat(api.records).hasSize(200);
    assertThat(issued).hasValue(2);
  }

  @Test
  void aRefusedRenewalStopsTheRunWithOneErrorAndTheRestStaysOwed() {
    expireTheFirstTokenAfterTwoBatches();
    tokens.behave(
        request -> issued.get() == 0 ? issue() : Answer.of(400, "{\"error\":\"invalid_client\"}"));

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.error().orElseThrow()).contains("invalid_client", "client_secret");
    assertThat(run.counts().rejected()).isZero();
    assertThat(tokens.requests()).hasSize(2);
    tokens.behave(request -> issue());
    assertThat(rig.run().counts().succeeded()).isEqualTo(200 - run.counts().succeeded());
    assertThat(api.records).hasSize(200);
  }

  @Test
  void tokensThatAreNeverAcceptedEndTheRunAfterOneRenewal() {
    api.behave(request -> Answer.of(401, "Wrong audience"));

    Run run = rig.run();

    assertThat(run.error().orElseThrow()).contains("credentials", "Wrong audience");
    assertThat(issued).hasValue(2);
    assertThat(run.counts().unsent()).isEqualTo(200);
  }

  @Test
  void aTokenServiceThatIsBrieflyDownIsTriedAgainAfterTheWaitItAsks() {
    tokens.behave(
        request ->
            switch (tokens.requests().size()) {
              case 1 -> new Answer(503, "", Map.of("Retry-After", "1"));
              case 2 -> Answer.of(500, "");
              case 3 -> Answer.NONE;
              default -> issue();
            });

    Run run = rig.run();

    assertThat(run.status()).as("%s", run.error()).isEqualTo(Status.COMPLETED);
    assertThat(gap(tokens.requests().get(0), tokens.requests().get(1)).toMillis())
        .isGreaterThanOrEqualTo(1000);
  }

  @Test
  void aTokenServiceThatStaysDownFailsTheRunAndIsNamed() {
    tokens.behave(request -> Answer.of(502, ""));

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.error().orElseThrow()).contains(tokens.url().substring(7), "502");
    assertThat(api.requests()).isEmpty();
  }

  private Answer issue() {
    return Answer.of(200, "{\"access_token\": \"token-%d\"}".formatted(issued.incrementAndGet()));
  }

  private void expireTheFirstTokenAfterTwoBatches() {
    api.behave(
        request ->
            request.headers().getFirst("Authorization").equals("Bearer token-1")
                    && batches.incrementAndGet() > 2
                ? Answer.of(401, "Expired")
                : api.apply(request));
  }
}
