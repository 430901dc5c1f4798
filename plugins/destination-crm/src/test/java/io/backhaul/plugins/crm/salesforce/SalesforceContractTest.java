package io.backhaul.plugins.crm.salesforce;

import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.spi.Json;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.testkit.DestinationContract;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;

class SalesforceContractTest extends DestinationContract {
  @AutoClose private final FakeSalesforce org = new FakeSalesforce();

  @Override
  protected DestinationType type() {
    return new SalesforceType();
  }

  @Override
  protected String settings() {
    return "{\"url\": \"%s\", \"auth\": {\"client_id\": \"%s\", \"client_secret\": \"%s\"}}"
        .formatted(org.url(), FakeSalesforce.CLIENT_ID, FakeSalesforce.CLIENT_SECRET);
  }

  @Override
  protected String target() {
    return "{\"object\": \"Wide__c\", \"match_on\": \"External_Id__c\", \"bulk_above\": 200}";
  }

  @Override
  protected Fields fields() {
    return new Fields("External_Id__c", "F1__c", "F2__c");
  }

  @Override
  protected List<JsonObject> records() {
    return org.records("Wide__c").stream()
        .map(record -> Json.PROVIDER.createObjectBuilder(record).build())
        .toList();
  }

  @Override
  protected JsonObject refused(JsonObject row) {
    org.rule(
        record ->
            Optional.of(new FakeSalesforce.Refusal("FIELD_CUSTOM_VALIDATION_EXCEPTION", "No"))
                .filter(it -> record.containsValue(row.getString("External_Id__c"))));
    return row;
  }

  /** Salesforce trims text. */
  @Override
  protected boolean supports(Capability capability) {
    return capability != Capability.NESTED_VALUES && capability != Capability.ANY_TEXT;
  }
}
