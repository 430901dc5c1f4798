package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Rig;
import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.fakes.hubspot.Mishap;
import io.backhaul.fakes.hubspot.Property;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SettingUpACrmTest extends InBrowser {
  private static final String MARKUP = "<img src=x>";

  @AutoClose private final FakeHubSpot hubSpot = new FakeHubSpot();

  @Test
  void theCrmsOwnFieldsLeadToARunThatExplainsWhatItSkipped() {
    rig.withCustomers(12).define(Rig.TABLE + Rig.batchesOf(10));
    rig.db.execute(
        """
        create table people as select id, email, 'Name ' || id as first_name, null::text as mobile
        from customers""");
    hubSpot.define("contacts", Property.of(MARKUP, "string"));
    hubSpot.seed("contacts", Map.of("email", "user3@example.com", "phone", "555"));
    signIn(ADMIN_TOKEN, "/destinations/_new");
    addHubSpot();

    pickPeople();
    chooseTarget();
    mapFields();
    named(AriaRole.RADIO, "Cron").waitFor();
    button("Continue").click();
    assertThat(card("Dry run")).containsText("New 12");
    button("Create connection").click();
    button("Run now").first().click();
    assertThat(page.locator(".badge").getByText("Completed").first()).isVisible();
    assertThat(hubSpot.records("contacts")).hasSize(12);

    open("/connections/people/edit?step=mapping");
    assertThat(choice("Column 3")).hasValue("mobile");
    assertThat(named(AriaRole.CHECKBOX, "Skip NULL 3")).isChecked();
    choice("Field 2").fill("lastname");
    button("Save").click();
    link("Settings").waitFor();
    rig.db.execute("delete from people where id = 3");
    open("/runs/" + rig.cli("run", "people", "--json").lastLine().getString("id") + "?tab=skipped");
    assertThat(page.getByRole(AriaRole.TABLE)).containsText("on_remove");
    assertThat(rig.cli("get", "people").out()).contains("skip_nulls: true", "lastname: first_name");
    assertThat(hubSpot.find("contacts", "email", "user3@example.com").orElseThrow())
        .containsEntry("firstname", "Name 3")
        .containsEntry("phone", "555");
  }

  @Test
  void aPastedPemKeySignsInAndLikeNamesAreMapped() {
    rig.withCustomers(1).define(Rig.TABLE + Rig.batchesOf(10));
    rig.db.execute(
        """
        create table people (id int primary key, first_name text, last_name text, seats int, shoe int);
        insert into people values (1, 'Ada', 'Byron', 3, 38)""");
    try (FakeSalesforce salesforce = new FakeSalesforce()) {
      signIn(ADMIN_TOKEN, "/destinations/_new");
      input("Name").fill("org");
      choice("Type").first().selectOption("salesforce");
      input("URL").fill(salesforce.url());
      choice("Type").last().selectOption("jwt");
      input("Client ID").fill(FakeSalesforce.CLIENT_ID);
      input("Username").fill(FakeSalesforce.USERNAME);
      input("Private key").fill(FakeSalesforce.privateKey());
      assertThat(input("Private key")).hasValue(FakeSalesforce.privateKey());
      button("Save").click();
      link("org").waitFor();

      pickPeople();
      choice("Destination").selectOption("org");
      choice("Object").selectOption("Contact");
      choice("Match on").selectOption("External_Id__c");
      button("Continue").click();
      assertThat(card("Payload")).containsText("\"FirstName\": \"Ada\"");
      assertThat(card("Fields")).containsText("string · required");
      link("Review").click();
      button("Send one test row").click();
      dialogButton("Send the row").click();
      assertThat(card("Test row")).containsText("was delivered");
      assertThat(salesforce.records("Contact").get(0))
          .containsAllEntriesOf(
              Map.of("External_Id__c", "1", "LastName", "Byron", "Seats__c", "3"));
    }
  }

  private void pickPeople() {
    open("/new-connection");
    input("Name").fill("people");
    choice("Table").selectOption("public.people");
    card("Preview").getByText("first_name").waitFor();
    named(AriaRole.CHECKBOX, "id").check();
    button("Continue").click();
  }

  private void addHubSpot() {
    input("Name").fill("hub");
    choice("Type").first().selectOption("hubspot");
    input("Key").fill(FakeHubSpot.KEY);
    input("Base URL").fill(hubSpot.url());
    button("Test destination").click();
    page.getByText("Signed in to HubSpot").waitFor();
    button("Save").click();
    link("hub").waitFor();
  }

  private void chooseTarget() {
    String refusal = "{\"status\": \"error\", \"message\": \"%s\"}".formatted(MARKUP);
    hubSpot.onCall(call -> Optional.of(new Mishap.Answered(400, Map.of(), refusal)));
    choice("Destination").selectOption("hub");
    assertThat(card("Target")).containsText(MARKUP);
    expectRefusal(503);
    input("Object").fill("deals");

    hubSpot.onCall(call -> Optional.empty());
    button("Try again").click();
    assertThat(choice("Object")).hasValue("deals");
    choice("Match on").selectOption("external_id");
    button("Continue").click();
    assertThat(card("Fields")).containsText("not mapped: dealname, dealstage, pipeline");
    expectRefusal(503);
    link("Back").click();

    named(AriaRole.RADIO, "Mirror").check();
    choice("Object").selectOption("contacts");
    choice("Match on").selectOption("email");
    assertThat(choice("Match on")).not().containsText("firstname");
    button("Continue").click();
  }

  private void mapFields() {
    assertThat(card("Fields")).containsText("The match field email is not mapped");
    button("Remove field 1").click();
    button("email").click();
    button("first_name → firstname").click();
    button("Add field").click();
    choice("Column 3").selectOption("mobile");
    choice("Field 3").fill("hs_object_source");
    assertThat(card("Fields")).containsText("hs_object_source is read-only");
    choice("Field 3").fill("fone");
    assertThat(card("Fields")).containsText("contacts has no field fone");
    choice("Field 3").fill(MARKUP);
    assertThat(card("Fields")).containsText(MARKUP + " · string");
    assertThat(page.locator("datalist option[value=phone]")).hasCount(1);
    assertThat(page.locator("datalist option[value=hs_object_source]")).hasCount(0);
    choice("Field 3").fill("phone");
    named(AriaRole.CHECKBOX, "Skip NULL 3").check();
    assertThat(card("Payload").locator(":scope > .body")).containsText("\"firstname\": \"Name 1\"");
    button("Continue").click();
  }
}
