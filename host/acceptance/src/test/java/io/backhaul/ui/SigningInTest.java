package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import java.time.Duration;
import java.util.Map;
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

  @Test
  void theDemosLinkSignsInOnceAndLandsOnItsStory() {
    Launched demo = rig.launch(Map.of(), "demo", "--port", "0");
    await()
        .atMost(Duration.ofMinutes(5))
        .until(() -> demo.out().contains("Ctrl-C") || !demo.process().isAlive());
    String link =
        demo.out().lines().filter(it -> it.contains("#code=")).findFirst().orElseThrow().strip();

    page.navigate(link);

    assertThat(page.locator("tbody tr"))
        .containsText(new String[] {"Has errors", "Needs approval"});
    assertThat(page).hasURL(link.substring(0, link.indexOf('#')));
    button("Sign out").click();
    button("Sign in").waitFor();
    page.navigate("about:blank");
    page.navigate(link);
    assertThat(page.getByRole(AriaRole.ALERT)).containsText("used or expired");
    expectRefusal(401);
    demo.process().destroy();
    demo.finish();
  }
}
