package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ScheduleApiTest {
  @Test
  void aPreviewShowsTheTimesThatTheSavedScheduleThenHas() throws IOException {
    String schedule = "{'every': '7d', 'start': '2100-01-04 06:00', 'zone': 'Europe/Paris'}";
    try (Served served = new Served()) {
      var preview = served.admin.post("/schedules/preview", schedule).is(200).json();
      served.rig.define(Rig.TABLE + Rig.batchesOf(1) + "schedule: " + schedule);

      assertThat(preview.getJsonArray("next").getString(1)).startsWith("2100-01-11T05:00:00");
      assertThat(served.admin.get("/connections/customers/schedule").json()).isEqualTo(preview);
      assertThat(served.admin.post("/schedules/preview", "{'cron': '61 * * * *'}").problem(422))
          .contains("schedule.cron", "minute");
      served.admin.get("/connections/nobody/schedule").problem(404);
    }
  }
}
