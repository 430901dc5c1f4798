package io.backhaul.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Rig;
import io.backhaul.access.Role;
import io.backhaul.run.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class DebuggingTest extends InBrowser {
  private static final String CONNECTION = Rig.TABLE + Rig.batchesOf(10);
  private static final String RUNS = "/connections/customers/runs";
  private static final String SECRET = "the-destinations-own-secret";

  @Test
  void aRejectedRowIsFoundReadFixedAndThenRunsClean() {
    runWithABadAddress("");
    signIn(ADMIN_TOKEN, "/");
    assertThat(rows()).containsText("Has errors");
    link("customers").click();
    assertThat(rows()).containsText("29 successful 1 rejected");
    rows().getByRole(AriaRole.LINK).press("Enter");
    assertThat(card("Phases")).containsText("Syncing to destination");
    assertThat(page.getByTitle("1 of 1 failed row")).hasText("100%");
    page.getByRole(AriaRole.LINK).getByText("HTTP 422").click();
    search("8");
    assertThat(page.getByText("No row matches")).isVisible();
    search("7");
    page.reload();
    then(page.url()).endsWith("?tab=rejected&code=422&key=7");
    link("7").click();

    assertThat(card("Error recorded")).containsText("Destination response · HTTP 422");
    assertThat(card("Error recorded")).containsText("breaks one of its rules");
    assertThat(card("Request")).containsText("\"it's broken\"");
    assertThat(card("Response")).containsText("not an address");
    assertThat(card("Source row, as it is now")).containsText("it's broken");
    button("Copy as curl").click();
    assertThat(page.getByText("Copied")).isVisible();
    then((String) page.evaluate("navigator.clipboard.readText()"))
        .contains(rig.api.url() + "/upsert", "it'\\''s broken", "********")
        .doesNotContain(SECRET);

    rig.db.execute("update customers set email = 'ada@example.com' where id = 7");
    link("customers").click();
    button("Run now").click();
    assertThat(rows()).hasCount(2);
    assertThat(rows().first().getByText("Completed")).hasText("Completed");
    then(rig.api.records.get("7").getString("email")).isEqualTo("ada@example.com");
    page.goBack();
    assertThat(card("History of this key")).containsText("\"it's broken\" → \"ada@example.com\"");
  }

  @Test
  void theDebuggerSearchesABatchOnAFullScreenAndLeadsToItsOtherRows() {
    rig.withCustomers(10).define(CONNECTION);
    signIn(ADMIN_TOKEN, "/runs/" + rig.run().id() + "/row?key=3");
    button("Full screen").click();
    assertThat(button("Sign out")).isHidden();
    page.getByLabel("Search the exchange").fill("USER9@");
    assertThat(card("Request")).containsText("1 of 10 items");
    assertThat(card("Request").locator("mark")).hasText("user9@");
    button("Leave full screen").press("Escape");
    page.getByText("9 other rows in this batch").click();
    link("5").click();
    assertThat(card("Values in this run")).containsText("user5@example.com");
  }

  @Test
  void anExportOfErrorsDownloadsThoseRowsAlone() throws IOException {
    Run run = runWithABadAddress("");
    signIn(ADMIN_TOKEN, "/runs/" + run.id());
    button("Export errors").click();

    Download file = page.waitForDownload(link("CSV")::click);

    then(file.suggestedFilename()).isEqualTo("customers-" + run.id() + "-errors.csv");
    then(Files.readAllLines(file.path())).hasSize(2).last().asString().contains("422", "broken");
  }

  @Test
  void heldDeletesAreShownAndGoOutOnceApproved() {
    rig.withCustomers(200).define(CONNECTION + "mode: mirror");
    rig.run();
    rig.db.execute("delete from customers where id > 50");
    signIn(ADMIN_TOKEN, "/runs/" + rig.run().id());
    assertThat(rows()).hasCount(50);
    search("137");
    assertThat(rows()).hasCount(1);
    assertThat(rows()).containsText("Delete");
    button("Approve").click();
    then(rig.api.records).hasSize(200);

    dialogButton("Delete 150 rows").click();

    assertThat(card("Phases")).containsText("150 successful");
    then(rig.api.records).hasSize(50);
  }

  @Test
  void aViewerSeesCountsAndIsToldWhyTheRestIsClosed() {
    Run run = runWithABadAddress("");
    signIn(token(Role.VIEWER), RUNS);
    assertThat(button("Run now")).isDisabled();
    button("Run now").focus();
    assertThat(page.getByRole(AriaRole.TOOLTIP)).containsText("runner role, and yours is viewer");

    open("/runs/" + run.id() + "?tab=rejected");
    assertThat(main()).containsText("HTTP 422");
    assertThat(main()).containsText("Counts only");
    assertThat(button("Export rows")).isDisabled();
    assertThat(main()).not().containsText("not an address");
    open("/runs/" + run.id() + "/row?key=7");
    assertThat(main()).containsText("needs data access to the source “warehouse”");
  }

  @Test
  void markupStaysTextAndLargeNumbersKeepTheirDigits() {
    String markup = "<img src=x onerror=alert(1)>&amp;/?#";
    rig.db.execute(
        "create table customers as select '%s'::text as id, 9007199254740993 as big, 0.10000000000000000001 as fine"
            .formatted(markup));
    rig.define(CONNECTION);
    rig.api.behave(request -> Answer.of(400, "<h1>No</h1><script>alert(2)</script>"));
    signIn(ADMIN_TOKEN, "/runs/" + rig.run().id());

    link(markup).click();

    assertThat(named(AriaRole.HEADING, "Row " + markup)).isVisible();
    assertThat(card("Response")).containsText("<h1>No</h1><script>alert(2)</script>");
    for (String title :
        new String[] {"Request", "Values in this run", "Source row, as it is now"}) {
      assertThat(card(title)).containsText("9007199254740993");
      assertThat(card(title)).containsText("0.10000000000000000001");
    }
    assertThat(main().locator("img, script")).hasCount(0);
  }

  @Test
  void errorDetailsAreEnabledOnlyAfterAConfirmation() {
    signIn(ADMIN_TOKEN, "/runs/" + runWithABadAddress("failures: {retain: false}").id());
    button("Enable error details").click();
    dialogButton("Not now").click();
    then(rig.cli("get", Rig.ID).out()).contains("retain: false");

    button("Enable error details").click();
    dialogButton("Enable").click();

    assertThat(button("Enable error details")).isHidden();
    then(rig.cli("get", Rig.ID).out()).contains("retain: true");
  }

  @Test
  void aRunIsFollowedLiveCanceledAndHiddenByAFilter() {
    rig.withCustomers(5).define(CONNECTION);
    CountDownLatch release = new CountDownLatch(1);
    rig.api.behave(
        request -> {
          release.await();
          return Answer.of(503, "");
        });
    signIn(ADMIN_TOKEN, RUNS);
    assertThat(main()).containsText("No runs yet");
    button("Full resync").click();
    dialogButton("Resend every row").click();
    assertThat(rows()).containsText("5 to go");
    button("Cancel run").click();
    dialogButton("Cancel run").click();
    assertThat(rows()).containsText("Canceled");
    release.countDown();

    page.getByLabel("Hide runs with 0 successful operations").check();

    assertThat(main()).containsText("No run matches");
    then(page.url()).endsWith("?hide=no_successes");
  }

  @Test
  void aFailedRunShowsItsErrorAndAPausedPipelineLinksToItsDisabledPart() {
    rig.define(CONNECTION);
    rig.run();
    rig.define("enabled: false", CONNECTION);
    signIn(ADMIN_TOKEN, RUNS);

    assertThat(link("destination app")).hasAttribute("href", "/destinations/app");
    assertThat(button("Run now")).isDisabled();
    button("See error message").click();
    assertThat(page.getByRole(AriaRole.DIALOG)).containsText("customers");
  }

  private Run runWithABadAddress(String moreLines) {
    rig.withCustomers(30)
        .define("auth: {type: bearer, token: " + SECRET + "}", CONNECTION + moreLines);
    rig.db.execute("update customers set email = 'it''s broken' where id = 7");
    rig.api.behave(
        request ->
            request.body().contains("broken")
                ? Answer.of(422, "{\"error\": \"not an address\"}")
                : rig.api.apply(request));
    return rig.run();
  }

  private void search(String key) {
    page.getByLabel("Primary key").fill(key);
    page.getByLabel("Primary key").press("Enter");
  }

  private Locator rows() {
    return page.locator("tbody tr");
  }

  private Locator main() {
    return page.getByRole(AriaRole.MAIN);
  }
}
