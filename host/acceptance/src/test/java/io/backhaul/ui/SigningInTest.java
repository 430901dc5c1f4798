package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Rig;
import org.junit.jupiter.api.Test;

class SigningInTest extends InBrowser {
  @Test
  void aDeepLinkOutlastsSigningInAndTheSessionAndThemeOutlastAReload() {
    rig.withCustomers(1).define(Rig.TABLE + Rig.batchesOf(10));
    open("/connections/customers");
    page.getByLabel("User").fill("ada");
    page.getByLabel("Password").fill("not the password");
    button("Sign in").click();
    assertThat(page.getByRole(AriaRole.ALERT)).containsText("password");
    expectRefusal(401);

    signIn(ADMIN_TOKEN, "/connections/customers");
    button("Switch theme").click();
    page.reload();
    assertThat(named(AriaRole.HEADING, "customers")).isVisible();
    assertThat(page.locator("html")).hasCSS("color-scheme", "dark");

    button("Sign out").click();
    assertThat(button("Sign in")).isVisible();
    page.reload();
    assertThat(button("Sign in")).isVisible();
  }
}
