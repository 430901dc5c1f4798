package io.backhaul.definition;

import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import java.util.List;
import java.util.Optional;

/**
 * The dbt Cloud webhook that starts a connection.
 *
 * @param jobs empty for every job that the webhook reports
 */
public record DbtCloud(Secret secret, List<String> jobs) {
  static final String NAME = "dbt_cloud";

  static final Setting SETTING =
      Setting.group(
          NAME,
          "Starts a run when a dbt Cloud job succeeds.",
          Setting.secret("secret", "The webhook's secret key, from dbt Cloud.").required(),
          Setting.of("job_id", Setting.Plain.TEXTS, "The job or jobs. Left out: any job."));

  public boolean follows(String job) {
    return jobs.isEmpty() || jobs.contains(job);
  }

  static Optional<DbtCloud> of(Settings connection) {
    if (!connection.has(NAME)) {
      return Optional.empty();
    }
    Settings own = connection.group(NAME);
    return Optional.of(
        new DbtCloud(
            new Secret(own.text("secret").strip()),
            own.texts("job_id").stream().map(String::strip).toList()));
  }

  void check(Place place) {
    if (!jobs.stream().allMatch(job -> job.matches("[1-9][0-9]*"))) {
      place
          .child("job_id")
          .report("Expected the number at the end of a job's address, or a list of such numbers.");
    }
  }
}
