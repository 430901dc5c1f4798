package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.api.Served.Client;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RudderStackTest {
  private static final String BASE = "/v2/retl-connections/customers";

  private final Served served = new Served().withCustomers(20);
  private final Rig rig = served.rig;
  private final Client runner = served.token("dagster", "'role': 'runner'");

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void aSyncSucceedsOnlyWithinMaxRejectedAndIsListedByStatusAndTime() {
    JsonObject first = sync("{}");
    assertThat(first.getString("status")).isEqualTo("succeeded");
    assertThat(first.isNull("error")).isTrue();
    assertThat(rig.api.records).hasSize(20);

    rig.clock.advance(Duration.ofHours(1));
    rig.db.execute("insert into customers values (null, 'nobody@example.com', 'free')");
    JsonObject beyond = sync("{'syncType': 'incremental'}");
    assertThat(beyond.getString("status")).isEqualTo("failed");
    assertThat(beyond.getString("error")).contains("'max_rejected' allows: 1.");

    rig.define(Rig.TABLE + Rig.batchesOf(100) + "max_rejected: 1\n");
    JsonObject within = sync("{'syncType': 'full'}");
    assertThat(within.getString("status")).isEqualTo("succeeded");
    assertThat(within.get("metrics"))
        .isEqualTo(
            Json.parse(
                """
                {"total": 21, "changed": {"total": 21}, "succeeded": {"total": 20},
                 "failed": {"total": 1}}"""));

    JsonObject page = get(BASE + "/syncs?status=succeeded&per_page=1");
    assertThat(page.getJsonArray("syncs")).containsExactly(within);
    assertThat(page.getJsonObject("paging").getInt("total")).isEqualTo(2);
    JsonObject last = get(page.getJsonObject("paging").getString("next"));
    assertThat(last.getJsonArray("syncs")).containsExactly(first);
    assertThat(last.getJsonObject("paging")).doesNotContainKey("next");
    assertThat(listed("status=failed")).containsExactly(beyond);
    Instant between = Instant.parse(first.getString("finishedAt")).plusSeconds(60);
    assertThat(listed("started_after=" + between)).containsExactly(within, beyond);
    assertThat(listed("started_before=" + between.toString().replace("Z", "+00:00")))
        .containsExactly(first);
  }

  @Test
  void repeatedStartsShareAFollowUpThatReadsAsRunningUntilStopCancelsBoth() {
    served.stall();
    String running = start("{}");
    await().until(() -> !rig.api.requests().isEmpty());
    String queued = start("{}");

    assertThat(start("{}")).isEqualTo(queued).isNotEqualTo(running);
    assertThat(listed("status=running"))
        .extracting(it -> it.getString("id") + " " + it.getString("status"))
        .containsExactly(queued + " running", running + " running");

    runner.send("POST", BASE + "/stop", "").is(204);

    assertThat(List.of(end(running), end(queued)))
        .allMatch(it -> it.getString("status").equals("failed"))
        .allMatch(it -> it.getString("error").contains("canceled"));
    runner.send("POST", BASE + "/stop", "").is(204);
  }

  @Test
  void heldAndFailedRunsGiveTheirReasonWithinTheCallersDataAccess() {
    rig.define(Rig.TABLE + Rig.batchesOf(100) + "mode: mirror\n");
    sync("{}");
    rig.db.execute("delete from customers where id > 2");
    JsonObject held = sync("{}");
    assertThat(held.getString("status")).isEqualTo("failed");
    assertThat(held.getString("error")).contains("approval: 18.");

    rig.api.behave(request -> FakeApi.Answer.of(401, "private words"));
    JsonObject failed = sync("{'syncType': 'full'}");
    assertThat(failed.getString("status")).isEqualTo("failed");
    assertThat(failed.getString("error")).contains("hidden").doesNotContain("private words");
    assertThat(served.admin.send("GET", BASE + "/syncs/" + failed.getString("id"), "").text())
        .contains("private words");
  }

  @Test
  void whatDoesNotExistOrDoesNotParseIsAProblemAndNeverThePage() {
    served.addLeads();
    String id = sync("{}").getString("id");
    String other = "/v2/retl-connections/";

    for (String path : List.of("leads/syncs/" + id, "customers/syncs/x", "none/syncs", "leads")) {
      runner.send("GET", other + path, "").problem(404);
    }
    runner.send("POST", other + "none/start", "{}").problem(404);
    runner.send("POST", other + "none/stop", "").problem(404);
    assertThat(runner.send("POST", BASE + "/start", "{'syncType': 1}").problem(400))
        .contains("incremental, full");
    assertThat(runner.send("GET", BASE + "/syncs?started_after=today", "").problem(400))
        .contains("started_after");
  }

  private String start(String body) {
    return runner.send("POST", BASE + "/start", body).is(200).json().getString("syncId");
  }

  private JsonObject sync(String body) {
    return end(start(body));
  }

  private JsonObject end(String id) {
    runner.end(id);
    return get(BASE + "/syncs/" + id);
  }

  private List<JsonObject> listed(String query) {
    return get(BASE + "/syncs?" + query).getJsonArray("syncs").getValuesAs(JsonObject.class);
  }

  private JsonObject get(String path) {
    return runner.send("GET", path, "").is(200).json();
  }
}
