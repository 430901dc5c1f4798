package io.backhaul.plugins.crm.salesforce;

import io.backhaul.plugins.crm.CrmDestination;
import io.backhaul.plugins.crm.Quota;
import io.backhaul.plugins.crm.Schemas;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import java.util.ArrayList;
import java.util.List;
import org.pf4j.Extension;

/** Salesforce, through sObject Collections and Bulk API 2.0. */
@Extension
public final class SalesforceType implements DestinationType {
  private final Schemas schemas = new Schemas();

  @Override
  public String name() {
    return "salesforce";
  }

  @Override
  public List<Setting> settings() {
    return List.of(
        Setting.text("url", "The org's My Domain, such as https://acme.my.salesforce.com.")
            .required()
            .asAddress(),
        SignIn.SETTING,
        Setting.integer("api_version", 46, 999, "The version of the REST API.").orElse(66),
        Quota.SETTING);
  }

  @Override
  public List<Setting> targetSettings() {
    List<Setting> settings = new ArrayList<>(CrmDestination.TARGET_SETTINGS);
    settings.add(
        Setting.integer(
                "bulk_above",
                Composite.MOST_RECORDS,
                Bulk.MOST_ROWS,
                "More rows than this go through Bulk API 2.0. At 10000, none do.")
            .orElse(2_000));
    settings.add(
        Setting.flag(
            "assignment_rules",
            false,
            "Whether the org's assignment rules run, which can change owners. Turns Bulk off."));
    return settings;
  }

  @Override
  public Destination configure(Settings settings) {
    return new CrmDestination(new Salesforce(settings), schemas, settings);
  }
}
