package io.backhaul.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.api.Served.Answer;
import io.backhaul.api.Served.Client;
import io.backhaul.host.Host;
import io.backhaul.store.Home;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DbtCloudTest {
  private static final String SECRET = "the-webhooks-secret";
  private static final String PATH = "/webhooks/dbt-cloud/customers";
  private static final String CONNECTION = "/connections/customers";
  private static final String EVENT =
      """
      {"accountId": 1, "webhookId": "wsu_1", "eventId": "wev_1", "webhookName": "Café",
       "timestamp": "2027-01-04T06:00:00.123456789Z", "eventType": "job.run.completed",
       "data": {"jobId": "123", "runId": "987", "runStatus": "Success", "runStatusCode": 10}}
      """;

  private final Served served = new Served().withCustomers(3);
  private final Rig rig = served.rig;
  private final Client admin = served.admin;

  @BeforeEach
  void define() {
    rig.define(
        Rig.TABLE
            + Rig.batchesOf(100)
            + "dbt_cloud: {secret: \"%s\\n\", job_id: [123, 124]}\n".formatted(SECRET));
  }

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void anEventStartsOneRunWhicheverHostGetsItAndHoweverOften() throws Exception {
    JsonObject run = admin.end(deliver(EVENT).is(200).json().getString("run"));

    assertThat(run.getString("trigger")).isEqualTo("dbt_cloud");
    assertThat(run.getString("triggered_by")).isEqualTo("dbt:job 123, run 987");
    assertThat(rig.api.records).hasSize(3);
    try (Host host =
            Host.open(
                Home.open(rig.home()),
                List.of(Rig.DISTRIBUTION.resolve("plugins")),
                rig.storeEnvironment(),
                rig.clock);
        Server other = Server.start(host, Map.of(), "127.0.0.1", 0, line -> {})) {
      new Client(other.url(), List.of("Authorization", sign(SECRET, EVENT)))
          .post(PATH, EVENT)
          .is(200);
    }
    assertThat(runs()).containsExactly(run.getString("id"));

    deliver(EVENT.replace("wev_1", "wev_2").replace("\"123\"", "124")).is(200);
    assertThat(runs()).hasSize(2);
  }

  @Test
  void aTrueEventThatStartsNothingIsAcceptedWithTheReason() throws Exception {
    assertThat(ignored(EVENT.replace(": 10}", ": 20}"))).contains("did not succeed");
    assertThat(ignored(EVENT.replace("\"123\"", "\"12\""))).contains("Job 12 ");
    assertThat(ignored(EVENT.replace("run.completed", "run.started"))).contains("Only the event");
    admin.put(CONNECTION, served.edited(CONNECTION, Map.of("enabled", false))).is(200);
    assertThat(ignored(EVENT)).contains("paused", "connection 'customers'");
    assertThat(runs()).isEmpty();
  }

  @Test
  void anEventThatIsUnsignedAlteredMalformedOrTooLargeStartsNothing() throws Exception {
    Client signed = served.anyone.with("Authorization", sign(SECRET, EVENT));
    String refusal = served.anyone.post(PATH, EVENT).problem(401);

    assertThat(
            List.of(
                signed.post(PATH, EVENT.strip()),
                signed.post("/webhooks/dbt-cloud/custmers", EVENT),
                served.anyone.with("Authorization", sign("other", EVENT)).post(PATH, EVENT),
                admin.post(PATH, EVENT)))
        .map(answer -> answer.problem(401))
        .containsOnly(refusal);
    assertThat(deliver("{").problem(400)).contains("JSON");
    assertThat(deliver(EVENT.replace("eventId", "id")).problem(400)).contains("eventId");
    deliver(" ".repeat(Input.MOST_BYTES + 1)).problem(413);
    assertThat(runs()).isEmpty();
  }

  @Test
  void theSecretIsMaskedAndOutlastsAChangeOfDestination() throws Exception {
    assertThat(List.of(admin.get(CONNECTION).text(), rig.cli("get").out()))
        .allSatisfy(text -> assertThat(text).contains("dbt_cloud").doesNotContain(SECRET));
    admin.put("/destinations/other", served.edited("/destinations/app", Map.of())).is(201);

    admin.put(CONNECTION, served.edited(CONNECTION, Map.of("destination", "other"))).is(200);

    assertThat(deliver(EVENT).is(200).json().isNull("run")).isFalse();
    Map<String, ?> named = Map.of("dbt_cloud", Map.of("secret", "x", "job_id", "nightly"));
    assertThat(admin.put(CONNECTION, served.edited(CONNECTION, named)).problem(422))
        .contains("dbt_cloud.job_id", "number");
  }

  private List<String> runs() {
    return admin.get(Served.RUNS).each("id");
  }

  private String ignored(String event) throws GeneralSecurityException {
    return deliver(event).is(200).json().getString("ignored");
  }

  private Answer deliver(String event) throws GeneralSecurityException {
    return served.anyone.with("Authorization", sign(SECRET, event)).post(PATH, event);
  }

  private static String sign(String secret, String body) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
    return HexFormat.of().formatHex(mac.doFinal(body.getBytes(UTF_8)));
  }
}
