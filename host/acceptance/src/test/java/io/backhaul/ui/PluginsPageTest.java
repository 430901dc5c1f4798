package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Rig;
import org.junit.jupiter.api.Test;

class PluginsPageTest extends InBrowser {
  @Test
  void aDisabledPluginIsNamedByItsConnectionsUntilItIsEnabled() {
    rig.withCustomers(1).define(Rig.TABLE + Rig.batchesOf(10));
    signIn(ADMIN_TOKEN, "/plugins");
    Locator row =
        page.getByRole(AriaRole.ROW)
            .filter(new Locator.FilterOptions().setHasText("destination-http"));
    row.locator(button("Disable")).click();
    dialogButton("Disable plugin").click();
    assertThat(row).containsText("Disabled");

    open("/connections/customers");
    Locator notice = page.getByRole(AriaRole.ALERT);
    assertThat(notice).containsText("the plugin 'destination-http', which is disabled");
    notice.locator(link("Plugins")).click();
    button("Enable").click();

    assertThat(row).containsText("Started");
  }
}
