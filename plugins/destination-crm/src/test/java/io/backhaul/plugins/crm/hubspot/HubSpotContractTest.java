package io.backhaul.plugins.crm.hubspot;

import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.testkit.DestinationContract;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

class HubSpotContractTest extends DestinationContract {
  @AutoClose private static final FakeHubSpot HUBSPOT = new FakeHubSpot();

  @BeforeEach
  void openAnEmptyAccount() {
    HUBSPOT.reset();
  }

  @Override
  protected DestinationType type() {
    return new HubSpotType();
  }

  @Override
  protected String settings() {
    return "{\"base_url\": \"%s\", \"auth\": {\"key\": \"%s\"}}"
        .formatted(HUBSPOT.url(), FakeHubSpot.KEY);
  }

  @Override
  protected String target() {
    return "{\"object\": \"contacts\", \"match_on\": \"external_id\"}";
  }

  @Override
  protected Fields fields() {
    return new Fields("external_id", "firstname", "score");
  }

  @Override
  protected List<JsonObject> records() {
    return HUBSPOT.records("contacts").stream()
        .map(record -> Json.PROVIDER.createObjectBuilder(record).build())
        .toList();
  }

  @Override
  protected JsonObject refused(JsonObject row) {
    return Json.PROVIDER.createObjectBuilder(row).add("firstname", "x".repeat(70_000)).build();
  }

  @Override
  protected boolean supports(Capability capability) {
    return capability != Capability.NESTED_VALUES;
  }
}
