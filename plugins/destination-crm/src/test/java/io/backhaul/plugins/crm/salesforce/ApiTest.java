package io.backhaul.plugins.crm.salesforce;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.plugins.crm.Quota;
import io.backhaul.spi.destination.Response;
import java.time.Duration;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ApiTest {
  @Property(seed = "1", tries = 200)
  void theOrgsUsageIsToldFromTheAppsInEitherOrder(
      @ForAll @IntRange int used, @ForAll @IntRange int limit, @ForAll boolean orgFirst) {
    String org = "api-usage=" + used + "/" + limit;
    String app = "per-app-api-usage=17/250(appName=sync)";
    String header = orgFirst ? org + "; " + app : app + ", " + org;
    Response answer =
        new Response(200, Map.of("sforce-limit-info", header), new byte[0], false, Duration.ZERO);

    assertThat(Api.usage(answer)).contains(new Quota.Usage(limit, limit - used, Api.RENEWAL));
  }
}
