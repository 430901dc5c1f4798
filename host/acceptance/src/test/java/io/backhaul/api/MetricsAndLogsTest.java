package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.spi.Json;
import io.backhaul.threads.Ticker;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class MetricsAndLogsTest {
  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void metricsCountTheRunsOfEveryProcessAndShowATokenOnlyItsConnections(boolean postgres)
      throws IOException {
    try (Served served = new Served(postgres ? new Rig().onPostgres() : new Rig())) {
      Rig rig = served.rig;
      rig.withCustomers(3).define(Rig.TABLE + Rig.batchesOf(1));
      served.addLeads();
      rig.api.behave(request -> FakeApi.Answer.of(request.ids().contains("2") ? 422 : 200, ""));
      served.admin.run();
      assertThat(scrape(served.admin))
          .contains("backhaul_last_success_timestamp_seconds{connection=\"customers\"} 0.0");
      rig.api.heal();
      Instant passed =
          Instant.parse(rig.cli("run", Rig.ID, "--json").lastLine().getString("finished_at"));
      served.stall();
      rig.api.forgetRequests();
      served.admin.post(Served.RUNS, "{'full': true}");
      await().until(() -> !rig.api.requests().isEmpty());
      served.admin.post(
          "/runs/" + served.admin.post(Served.RUNS, "").json().getString("id") + "/cancel", "");
      served.admin.post(Served.RUNS, "");

      assertThat(
              scrape(served.token("viewer", "'role': 'viewer'"))
                  .replace("connection=\"customers\"", "C"))
          .contains(
              "backhaul_runs_total{C,status=\"completed\"} 1.0",
              "backhaul_runs_total{C,status=\"completed_with_errors\"} 1.0",
              "backhaul_runs_total{C,status=\"canceled\"} 1.0",
              "backhaul_runs_total{C,status=\"failed\"} 0.0",
              "backhaul_rows_total{C,outcome=\"succeeded\"} 3.0",
              "backhaul_rows_total{C,outcome=\"rejected\"} 1.0",
              "backhaul_run_duration_seconds_count{C} 3\n",
              "backhaul_last_success_timestamp_seconds{C} " + (double) passed.getEpochSecond(),
              "backhaul_runs_queued{C} 1.0",
              "backhaul_runs_active{C} 1.0",
              "backhaul_destination_requests_total{answer=\"2xx\",destination=\"app\"} 2.0",
              "backhaul_destination_requests_total{answer=\"4xx\",destination=\"app\"} 1.0",
              "jvm_memory_used_bytes");
      assertThat(scrape(served.token("leads", "'role': 'viewer', 'connections': ['leads']")))
          .contains("connection=\"leads\"")
          .doesNotContain("customers", "destination");
    }
  }

  @Test
  void aWorkersJsonLogNamesItsRunOnEveryLineAndQuotesNoRow() throws IOException {
    try (Rig rig = new Rig().withCustomers(3)) {
      rig.api.behave(
          request -> FakeApi.Answer.of(request.ids().contains("2") ? 422 : 200, request.body()));
      String file = rig.file("", Rig.TABLE + Rig.batchesOf(1)).toString();

      Rig.Output output =
          rig.launch(Map.of("BACKHAUL_LOG_FORMAT", "JSON"), "run", "-f", file, Rig.ID, "--json")
              .finish();

      List<JsonObject> lines =
          output.err().lines().map(it -> Json.parse(it).asJsonObject()).toList();
      assertThat(lines)
          .extracting(it -> it.getJsonObject("mdc"))
          .containsOnly(
              Json.object()
                  .add("run_id", output.lastLine().get("id"))
                  .add("connection", Rig.ID)
                  .build());
      assertThat(lines.get(0).getString("formattedMessage")).contains("started: trigger=cli");
      assertThat(lines.get(1).getString("formattedMessage"))
          .contains("status=completed_with_errors", "succeeded=2 rejected=1");
      assertThat(output.err()).doesNotContain("example.com");
    }
  }

  @Test
  void aThreadThatARunStartsLogsUnderItsName() {
    CompletableFuture<String> seen = new CompletableFuture<>();
    try (var named = MDC.putCloseable("run_id", "abc");
        Ticker ticker = new Ticker("test", seen::completeExceptionally)) {
      ticker.once(() -> seen.complete(MDC.get("run_id")));
    }
    assertThat(seen).isCompletedWithValue("abc");
  }

  private static String scrape(Served.Client client) {
    return client.send("GET", "/metrics", "").is(200).text();
  }
}
