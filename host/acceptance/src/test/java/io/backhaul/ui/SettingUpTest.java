package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Rig;
import io.backhaul.access.Role;
import io.backhaul.definition.DbtCloud;
import io.backhaul.spi.Secret;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingUpTest extends InBrowser {
  @Test
  void anEmptyHomeGetsToACompletedRunWithNoYaml() {
    rig.withCustomers(12);
    signIn(ADMIN_TOKEN, "/new-connection");
    addSource();
    addDestination();

    open("/new-connection");
    input("Name").fill("people");
    choice("Table").selectOption("public.customers");
    assertThat(card("Preview")).containsText("user12@example.com");
    assertThat(named(AriaRole.CHECKBOX, "id")).isChecked();
    button("Continue").click();

    input("Batch size").fill("5");

    input("Path").fill("/upsert");
    button("Continue").click();

    named(AriaRole.RADIO, "Choose fields").check();
    input("Field 3").fill("traits.plan");
    assertThat(card("Payload")).containsText("\"traits\": { \"plan\": \"free\" }");
    button("Continue").click();

    named(AriaRole.RADIO, "Cron").check();
    input("Crontab line").fill("0 6 29 2 *");
    assertThat(card("Next runs")).containsText("Feb 29");
    button("Continue").click();

    assertThat(card("Dry run")).containsText("New 12");
    assertThat(rig.api.upsertedIds()).isEmpty();
    button("Send one test row").click();
    dialogButton("Send the row").click();
    assertThat(card("Test row")).containsText("was delivered");
    assertThat(rig.api.upsertedIds()).hasSize(1);
    button("Show as YAML").click();
    assertThat(page.getByRole(AriaRole.DIALOG)).containsText("traits.plan: plan");
    page.keyboard().press("Escape");
    button("Create connection").click();

    button("Run now").first().click();
    assertThat(page.locator(".badge").getByText("Completed").first()).isVisible();
    assertThat(rig.api.records).hasSize(12);
    assertThat(rig.api.records.get("7")).asString().contains("\"traits\":{\"plan\":\"free\"}");
  }

  @Test
  void editingKeepsSecretsAndWhatTheFormDoesNotShow() {
    rig.withCustomers(2)
        .define(
            "auth: {type: bearer, token: s3cret-token}\n",
            Rig.TABLE
                + Rig.batchesOf(10)
                + "mapping: {id: id, email: email, big: {value: 12345678901234567890.10}}\n"
                + "dbt_cloud: {secret: hook-secret, job_id: 7}\n"
                + "snapshots: {keep: 9}\n");
    signIn(ADMIN_TOKEN, "/destinations/app");
    input("Timeout").fill("12s");
    link("Cancel").click();
    dialogButton("Not now").click();
    button("Save").click();
    link("Add destination").waitFor();
    open("/connections/customers/edit?step=mapping");
    input("Field 2").fill("mail");
    button("Save").click();
    link("Settings").waitFor();
    open("/connections/customers/edit?step=schedule");
    input("Job ID").fill("7, 8");
    button("Save").click();
    link("Settings").waitFor();

    assertThat(rig.host().definitions().dbtCloud(Rig.ID))
        .contains(new DbtCloud(new Secret("hook-secret"), List.of("7", "8")));
    assertThat(rig.cli("get").out()).contains("timeout: 12s", "mail: email", "keep: 9");
    assertThat(rig.cli("run", Rig.ID).code()).isZero();
    assertThat(rig.api.requests().get(0).body()).contains("12345678901234567890.10");
    assertThat(rig.api.requests().get(0).headers().getFirst("Authorization"))
        .isEqualTo("Bearer s3cret-token");
  }

  @Test
  void theSettingsTabSavesAfterConfirmingRetentionAndResetsAndDeletes() {
    rig.withCustomers(3).define(Rig.TABLE + Rig.batchesOf(10));
    rig.run();
    signIn(ADMIN_TOKEN, "/connections/customers/settings");
    input("Days to keep errors").fill("3");
    button("Save settings").click();
    dialogButton("Shorten it").click();
    assertThat(page.locator(".field.invalid")).containsText("from 7");
    expectRefusal(422);

    input("Days to keep errors").fill("");
    input("Snapshots to keep").fill("2");
    named(AriaRole.CHECKBOX, "Error details").uncheck();
    named(AriaRole.CHECKBOX, "Enabled").uncheck();
    button("Save settings").click();
    dialogButton("Keep only counts").click();
    assertThat(page.getByText("This pipeline is paused.")).isVisible();
    assertThat(rig.cli("get", Rig.ID).out())
        .contains("keep: 2", "retain: false", "enabled: false", "batch_size: 10");

    button("Reset").click();
    dialogButton("Reset state").click();
    page.getByText("State forgotten").waitFor();
    assertThat(rig.cli("plan", Rig.ID, "--json").lastLine().getJsonObject("counts").getInt("added"))
        .isEqualTo(3);

    button("Delete").click();
    dialogButton("Delete connection").click();
    page.getByText("Deleted customers").waitFor();
    assertThat(rig.cli("get").out()).doesNotContain("connections:");
  }

  @Test
  void aViewerIsToldWhySettingsCannotBeChanged() {
    rig.withCustomers(1).define(Rig.TABLE + Rig.batchesOf(10));
    signIn(token(Role.VIEWER), "/connections/customers/settings");

    assertThat(named(AriaRole.CHECKBOX, "Enabled")).isDisabled();
    button("Save settings").focus();
    assertThat(page.getByRole(AriaRole.TOOLTIP)).containsText("needs the editor role");
  }

  private void addSource() {
    link("Add source").click();
    input("Name").fill("dwh");
    input("Host").fill("127.0.0.1");
    input("Port").fill("many");
    input("Database").fill(rig.db.name());
    input("User").fill("postgres");
    button("Test source").click();
    assertThat(page.locator(".field.invalid")).containsText("whole number");
    assertThat(input("Port")).isFocused();
    expectRefusal(422);
    input("Port").fill(Integer.toString(rig.db.port()));
    button("Test source").click();
    page.getByText("Signed in").waitFor();
    input("Port").press("Enter");
    link("dwh").waitFor();
  }

  private void addDestination() {
    link("Destinations").click();
    link("Add destination").click();
    input("Name").fill("app");
    input("Base URL").fill(rig.api.url());
    button("Save").click();
    link("app").waitFor();
  }
}
