package io.backhaul.plugins.crm.hubspot;

import io.backhaul.plugins.crm.CrmDestination;
import io.backhaul.plugins.crm.Quota;
import io.backhaul.plugins.crm.Schemas;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import java.util.ArrayList;
import java.util.List;
import org.pf4j.Extension;

/** HubSpot's CRM, through its dated API. */
@Extension
public final class HubSpotType implements DestinationType {
  private final Schemas schemas = new Schemas();

  @Override
  public String name() {
    return "hubspot";
  }

  @Override
  public List<Setting> settings() {
    return List.of(
        Auth.SETTING,
        Setting.text("api_version", "The dated version of HubSpot's API.").orElse("2026-09"),
        Quota.SETTING,
        Setting.text("base_url", "Where HubSpot's API is. Change it only for a proxy or a test.")
            .orElse("https://api.hubapi.com")
            .asAddress());
  }

  @Override
  public List<Setting> targetSettings() {
    List<Setting> settings = new ArrayList<>(CrmDestination.TARGET_SETTINGS);
    settings.add(
        Setting.flag(
            "case_sensitive",
            false,
            "Whether to send rows whose match values differ only in letter case. Set it once you have seen HubSpot keep two such records apart."));
    return settings;
  }

  /** Enough for 19 requests a second when a batch takes a second and a half. */
  @Override
  public int concurrency() {
    return 32;
  }

  @Override
  public Destination configure(Settings settings) {
    Mistakes mistakes = new Mistakes();
    Api api = Api.read(settings, mistakes);
    Auth auth = new Auth(settings.group("auth"), api, mistakes.at("auth"));
    mistakes.throwIfAny();
    return new CrmDestination(new HubSpot(api, auth), schemas, settings);
  }
}
