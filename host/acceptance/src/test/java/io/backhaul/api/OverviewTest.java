package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OverviewTest {
  private final Served served = new Served().withCustomers(3);

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void aLimitedCallerGetsItsOwnConnectionsAndWhatPausesThem() {
    served.addLeads();
    served
        .admin
        .put("/sources/crm", served.edited("/sources/crm", Map.of("enabled", false)))
        .is(200);

    var limited = served.token("leads", "'role': 'viewer', 'connections': ['leads']");

    assertThat(served.admin.get("/overview").each("id")).containsExactly("customers", "leads");
    assertThat(limited.get("/overview").each("disabled"))
        .containsExactly("[{\"kind\":\"source\",\"id\":\"crm\"}]");
  }

  @Test
  void itHasTheLatestRunFirstAndTheNextScheduledOne() {
    served.rig.define(Rig.TABLE + Rig.batchesOf(100) + "schedule: {cron: '0 6 1 7 *', zone: UTC}");
    served.admin.run();
    String latest = served.admin.run().getString("id");

    JsonObject overview = served.admin.get("/connections/customers/overview").is(200).json();

    assertThat(overview.getJsonArray("runs").getJsonObject(0).getString("id")).isEqualTo(latest);
    assertThat(overview.getString("next_run")).endsWith("-07-01T06:00:00Z");
    served.admin.put(
        "/destinations/app", served.edited("/destinations/app", Map.of("enabled", false)));
    assertThat(served.admin.get("/overview").each("next_run")).containsExactly("null");
  }
}
