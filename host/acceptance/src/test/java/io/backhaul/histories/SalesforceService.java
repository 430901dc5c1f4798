package io.backhaul.histories;

import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.fakes.salesforce.Reply;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class SalesforceService extends CrmService {
  private final FakeSalesforce org;

  SalesforceService(FakeSalesforce org, long seed) {
    super(seed);
    this.org = org;
    org.rule(
        record ->
            Optional.of(new FakeSalesforce.Refusal("FIELD_CUSTOM_VALIDATION_EXCEPTION", "Bad plan"))
                .filter(it -> Source.BAD.equals(record.get("LastName"))));
    contacts().forEach(it -> org.delete("Contact", it.id()));
    seedTwo();
    org.hook(
        (call, apply) ->
            switch (admit(call.name())) {
              case NONE -> apply.get();
              case DOWN -> Reply.error(503, "SERVER_UNAVAILABLE", "Try again later");
              case DROPPED -> Reply.LOST;
              case REPLY_LOST -> {
                var unused = apply.get();
                yield Reply.LOST;
              }
            });
  }

  @Override
  public String destination(int epoch) {
    return """
        "type": "salesforce", "url": "%s", "auth": {"client_id": "%s", "client_secret": "%s"}"""
        .formatted(org.url(), FakeSalesforce.CLIENT_ID, FakeSalesforce.CLIENT_SECRET);
  }

  @Override
  public String connection() {
    return """
        "target": {"object": "Contact", "match_on": "External_Id__c"},
        "mapping": {"External_Id__c": "email", "FirstName": "id", "LastName": "plan"}""";
  }

  @Override
  String seed(String email) {
    return org.seed("Contact", Map.of("External_Id__c", email, "LastName", "Earlier"));
  }

  @Override
  List<Contact> contacts() {
    return org.records("Contact").stream()
        .map(
            it ->
                new Contact(
                    it.get("Id"),
                    it.get("External_Id__c"),
                    it.get("FirstName"),
                    it.get("LastName")))
        .toList();
  }
}
