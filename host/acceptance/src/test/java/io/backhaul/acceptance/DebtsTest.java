package io.backhaul.acceptance;

import static io.backhaul.acceptance.Rig.TABLE;
import static io.backhaul.acceptance.Rig.batchesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.FakeApi.Request;
import io.backhaul.run.Run;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DebtsTest extends Scenario {
  private static final String EACH = TABLE + ENDPOINTS + "mode: mirror\n";

  @Test
  void exactlyTheUnconfirmedRowsGoOutLaterWithTheirNewestValues() {
    rig.withCustomers(6).define("max_attempts: 2", TABLE + batchesOf(2));
    api.behave(
        request ->
            request.ids().contains("3") || request.ids().contains("4")
                ? Answer.of(503, "Down")
                : api.apply(request));
    run("added=6 succeeded=4 rejected=2");
    sql("update customers set email = 'newest' where id = 3");
    api.heal();

    run("changed=1 resent=1 succeeded=2");

    assertThat(sent("email"))
        .containsExactlyInAnyOrder("/upsert newest", "/upsert user4@example.com");
    runSendsNothing();
  }

  @Test
  void aRejectedInsertStaysAnInsertAndIsNeverDeleted() {
    rig.withCustomers(2).define(EACH);
    rejectId("2");
    run("added=2 succeeded=1 rejected=1");
    run("resent=1 rejected=1");
    sql("update customers set plan = 'pro' where id = 2");
    run("changed=1 rejected=1");
    assertThat(sent("plan")).containsExactly("/insert pro");

    sql("delete from customers where id = 2");
    assertThat(rig.logged(run("removed=1 skipped=1"))).containsExactly("2|delete|skipped");
    assertThat(api.requests()).isEmpty();
    runSendsNothing();
  }

  @Test
  void withoutRetriesARejectedRowWaitsForAChangeButAnUnknownOutcomeIsStillOwed() {
    rig.withCustomers(4).define("max_attempts: 1", EACH + "retry_failed: false");
    api.behave(
        request ->
            switch (request.ids().get(0)) {
              case "1", "2" -> Answer.of(422, "Refused");
              case "3" -> Answer.NONE;
              default -> api.apply(request);
            });
    run("added=4 succeeded=1 rejected=3");
    api.heal();
    run("resent=1 succeeded=1");
    assertThat(sent("id")).containsExactly("/insert 3");
    runSendsNothing();

    sql("update customers set plan = 'pro' where id = 1");
    run("changed=1 succeeded=1");
    assertThat(sent("id")).containsExactly("/insert 1");
    rig.define(EACH);
    run("resent=1 succeeded=1");
    assertThat(sent("id")).containsExactly("/insert 2");
  }

  @Test
  void notFoundSettlesADeleteOnlyOnceItsEndpointHasConfirmedOne() {
    synced(5, EACH);
    api.behave(request -> request.ids().contains("2") ? api.apply(request) : Answer.of(404, "No"));
    sql("delete from customers where id = 1");
    run("removed=1 rejected=1");
    sql("delete from customers where id = 2");
    assertThat(rig.run().counts().succeeded()).isPositive();
    rig.run();
    runSendsNothing();

    sql("delete from customers where id = 3; update customers set plan = 'pro' where id = 4");
    assertThat(rig.logged(run("changed=1 removed=1 succeeded=1 rejected=1")))
        .containsExactly("3|delete|succeeded", "4|update|rejected");

    rig.define(EACH.replace("/delete", "/delete-typo"));
    sql("delete from customers where id = 5");
    run("removed=1 resent=1 rejected=2");
  }

  @Test
  void aRedirectIsARejectionThatShowsItsLocation() {
    rig.withCustomers(2).define(EACH);
    String moved = api.url() + "/moved";
    api.behave(
        request ->
            new Answer(request.ids().contains("1") ? 301 : 302, "", Map.of("Location", moved)));

    Run run = run("added=2 rejected=2");

    assertThat(api.requests()).extracting(Request::path).containsOnly("/insert");
    assertThat(exported(run, "error_code")).containsExactly("301", "302");
    assertThat(exported(run, "error_reason")).allMatch(reason -> reason.contains(moved));
  }

  @Test
  void errorsInsideASuccessRejectTheirRows() {
    rig.withCustomers(3)
        .define(
            TABLE
                + "target: {batch_size: 9, upsert: {path: /upsert}, row_errors: {path: errors, key: id, message: why}}");
    api.behave(request -> Answer.of(200, "{\"errors\": [{\"id\": 2, \"why\": \"Blocked\"}]}"));

    assertThat(exported(run("added=3 succeeded=2 rejected=1"), "status", "error_reason"))
        .containsExactly("succeeded|null", "rejected|Blocked", "succeeded|null");
    api.heal();
    run("resent=1 succeeded=1");
    assertThat(sent("id")).containsExactly("/upsert 2");
  }
}
