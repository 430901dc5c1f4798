package io.backhaul.histories;

import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.fakes.hubspot.Mishap;
import io.backhaul.fakes.hubspot.Property;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class HubSpotService extends CrmService {
  private final FakeHubSpot hubSpot;

  HubSpotService(FakeHubSpot hubSpot, long seed) {
    super(seed);
    this.hubSpot = hubSpot;
    hubSpot.reset();
    hubSpot.define("contacts", Property.choice("tier", "select", "p0", "p1", "p2", "fixed"));
    seedTwo();
    hubSpot.onCall(
        call ->
            switch (admit(call.kind() + " " + call.body())) {
              case NONE -> Optional.empty();
              case DOWN -> Optional.of(new Mishap.Answered(503));
              case DROPPED -> Optional.of(new Mishap.Dropped(false));
              case REPLY_LOST -> Optional.of(new Mishap.Dropped(true));
            });
  }

  @Override
  public String destination(int epoch) {
    return """
        "type": "hubspot", "base_url": "%s", "auth": {"key": "%s"}"""
        .formatted(hubSpot.url(), FakeHubSpot.KEY);
  }

  @Override
  public String connection() {
    return """
        "target": {"object": "contacts", "match_on": "external_id"},
        "mapping": {"external_id": "email", "lastname": "id", "tier": "plan"}""";
  }

  @Override
  String seed(String email) {
    return hubSpot.seed("contacts", Map.of("external_id", email));
  }

  @Override
  List<Contact> contacts() {
    return hubSpot.records("contacts").stream()
        .map(
            it ->
                new Contact(
                    it.get("hs_object_id"),
                    it.get("external_id"),
                    it.get("lastname"),
                    it.get("tier")))
        .toList();
  }
}
