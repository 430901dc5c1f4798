package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Rig;
import org.junit.jupiter.api.Test;

class GrantingAccessTest extends InBrowser {
  @Test
  void aNewTokenSignsInWithItsRole() {
    signIn(ADMIN_TOKEN, "/access/tokens");
    button("Create token").click();
    page.getByLabel("Name").fill("airflow");
    dialogButton("Create token").click();
    String token = page.getByTestId("token").textContent();
    dialogButton("Done").click();
    assertThat(page.getByRole(AriaRole.TABLE)).containsText("airflow");
    button("Sign out").click();
    button("Sign in").waitFor();

    signIn(token, "/access/tokens");

    assertThat(page.locator(".empty")).containsText("needs the admin role, and yours is runner");
  }

  @Test
  void aNewUserSignsInWithTheirRoleAndDataAccess() {
    rig.withCustomers(1).define(Rig.TABLE + Rig.batchesOf(10));
    signIn(ADMIN_TOKEN, "/access");
    button("Add user").click();
    page.getByLabel("Name").fill("ada");
    page.getByLabel("Password").fill("short");
    named(AriaRole.RADIO, "Editor").check();
    named(AriaRole.CHECKBOX, "warehouse").check();
    dialogButton("Add user").click();
    assertThat(page.getByRole(AriaRole.ALERT)).containsText("8");
    expectRefusal(422);
    page.getByLabel("Password").fill("a long enough password");
    dialogButton("Add user").click();
    assertThat(page.getByRole(AriaRole.TABLE)).containsText("ada");
    link("Audit trail").click();
    assertThat(page.getByRole(AriaRole.TABLE)).containsText("user.created");
    button("Sign out").click();
    button("Sign in").waitFor();

    open("/connections/customers/edit");
    page.getByLabel("User").fill("ada");
    page.getByLabel("Password").fill("a long enough password");
    button("Sign in").click();

    assertThat(card("Preview")).containsText("user1@example.com");
  }
}
