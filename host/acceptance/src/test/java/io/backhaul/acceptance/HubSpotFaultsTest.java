package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.fakes.hubspot.Call.Kind;
import io.backhaul.fakes.hubspot.FakeHubSpot;
import io.backhaul.fakes.hubspot.Mishap;
import io.backhaul.fakes.hubspot.Quirk;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class HubSpotFaultsTest extends HubSpotScenario {
  @Test
  void resultsAreMatchedByKeyAndARowWithNoWordIsSentAgain() {
    hubSpot.set(Quirk.RESULTS_ECHO_TRACE_IDS, false);
    people(4);
    sql("update model set email = 'nonsense' where id = 2");
    mirrorPeople(KEY, BY_EMAIL);
    hubSpot.onNext(Kind.UPSERT, new Mishap.Overlooked("u4@example.com"));

    assertThat(failures(run("added=4 succeeded=3 rejected=1")))
        .containsExactly(
            "2|INVALID_EMAIL|Property values were not valid: nonsense is not a valid value for email");
    assertThat(hubSpot.calls(Kind.UPSERT)).isEqualTo(2);
    assertThat(emails())
        .containsExactlyInAnyOrder("u1@example.com", "u3@example.com", "u4@example.com");
  }

  @Test
  void aBatchThatOneRowSinksIsSplit() {
    hubSpot.set(Quirk.ERRORS_BY_ROW, false);
    people(100);
    sql("update model set email = 'nonsense' where id = 37");
    mirrorPeople(KEY, BY_EMAIL);

    assertThat(failures(run("added=100 succeeded=99 rejected=1")))
        .singleElement()
        .asString()
        .startsWith("37|INVALID_EMAIL|");
    assertThat(emails()).hasSize(99);
    assertThat(hubSpot.calls(Kind.UPSERT)).isLessThanOrEqualTo(15);
  }

  @Test
  void splittingIsCappedWhenEveryRowIsBad() {
    hubSpot.set(Quirk.ERRORS_BY_ROW, false);
    people(100);
    sql("update model set email = id");
    mirrorPeople(KEY, BY_EMAIL);

    run("added=100 rejected=100");
    assertThat(hubSpot.calls(Kind.UPSERT)).isLessThanOrEqualTo(65);
  }

  /** Null leaves every quirk as it usually is. */
  @ParameterizedTest
  @NullSource
  @EnumSource
  void theRecordsComeOutTheSameWithAQuirkTurnedOver(Quirk quirk) {
    if (quirk != null) {
      hubSpot.set(quirk, !quirk.usual());
    }
    hubSpot.seed(
        "contacts", Map.of("email", "main@example.com", "hs_additional_emails", "u1@example.com"));
    hubSpot.seed("contacts", Map.of("email", "taken@example.com", "external_id", "X-2"));
    people(9);
    sql(
        "update model set email = 'nonsense' where id = 3; update model set email = 'u8@example.com' where id = 9");
    sql(
        "alter table model add code text; update model set code = 'X-' || id, email = upper(email)");
    define(KEY, BY_EMAIL + ", mapping: {email: email, firstname: firstname, external_id: code}");
    assertThat(failures(run("added=7 invalid=2 succeeded=5 rejected=2")))
        .anyMatch(it -> it.startsWith("2|CONFLICT|"))
        .anyMatch(it -> it.startsWith("3|INVALID_EMAIL|"));
    String renamed = idOf(contact("u4@example.com"));
    String vanishing = idOf(contact("u7@example.com"));

    sql("delete from model where id in (2, 3, 6, 7, 8, 9)");
    sql(
        "update model set email = 'new@example.com' where id = 4; update model set firstname = null where id = 5");
    hubSpot.onCall(
        call -> {
          if (call.kind() == Kind.ARCHIVE) {
            hubSpot.archive("contacts", vanishing);
          }
          return Optional.empty();
        });
    assertThat(run().status()).isEqualTo(Status.COMPLETED);

    assertThat(emails())
        .containsExactlyInAnyOrder(
            "main@example.com", "taken@example.com", "new@example.com", "u5@example.com");
    assertThat(contact("main@example.com")).containsEntry("firstname", "Name 1");
    assertThat(idOf(contact("new@example.com"))).isEqualTo(renamed);
    assertThat(contact("u5@example.com")).doesNotContainKey("firstname");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aUniqueValueThatChangesItsCaseKeepsItsRecord(boolean ignored) {
    hubSpot.set(Quirk.UNIQUE_VALUES_IGNORE_CASE, ignored);
    people(1);
    define(
        KEY,
        "target: {object: contacts, match_on: external_id}, mapping: {external_id: firstname}");
    run("added=1 succeeded=1");

    sql("update model set firstname = upper(firstname)");
    run("changed=1 succeeded=1");

    assertThat(values("contacts", "external_id")).containsExactly("NAME 1");
  }

  @ParameterizedTest
  @CsvSource({"false, 0", "true, -3600", "false, 3600"})
  void afterALostReplyOnlyTheRecordsThatWeCreatedAreOurs(boolean oauth, int secondsAhead) {
    hubSpot.setClockAhead(Duration.ofSeconds(secondsAhead));
    hubSpot.seed("contacts", Map.of("email", "u1@example.com"));
    people(3);
    mirrorPeople(oauth ? OAUTH : KEY, BY_EMAIL);
    hubSpot.onCall(
        call -> {
          if (call.kind() != Kind.UPSERT || hubSpot.calls(Kind.UPSERT) > 1) {
            return Optional.empty();
          }
          hubSpot.seedByAnotherApp("contacts", Map.of("email", "u2@example.com"));
          return Optional.of(new Mishap.Dropped(true));
        });
    run("added=3 succeeded=3");
    assertThat(emails()).hasSize(3);

    sql("delete from model");
    run("removed=3 succeeded=1 skipped=2");
    assertThat(emails()).containsExactlyInAnyOrder("u1@example.com", "u2@example.com");
  }

  @ParameterizedTest
  @CsvSource({"true, removed=2 succeeded=2", "false, removed=2 succeeded=1 skipped=1"})
  void ourAppIsLearnedFromAnEarlierRecordAndInDoubtARecordIsKept(boolean named, String counts) {
    hubSpot.set(Quirk.TOKENS_NAME_THEIR_APP, false);
    hubSpot.set(Quirk.RESULTS_NAME_THE_CREATOR, named);
    people(1);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=1 succeeded=1");
    sql("insert into model values (2, 'u2@example.com', 'Lost')");
    hubSpot.onNext(Kind.UPSERT, new Mishap.Dropped(true));
    run("added=1 succeeded=1");

    sql("delete from model");
    run(counts);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDebuggerShowsEachExchangeOfARowWithNoSecret(boolean oauth) {
    people(1);
    mirrorPeople(oauth ? OAUTH : KEY, BY_EMAIL);
    hubSpot.onNext(Kind.UPSERT, new Mishap.Dropped(true));
    Run run = run("added=1 succeeded=1");

    var row = rig.host().explanations().row(run, Optional.of("1"), Optional.empty(), false);

    assertThat(row.earlierExchanges()).hasSize(3);
    assertThat(row.exchange().orElseThrow().url()).endsWith("/batch/upsert");
    assertThat(row.toString())
        .contains("/batch/read", oauth ? "/introspect" : "/access-token-info")
        .doesNotContain(FakeHubSpot.KEY, FakeHubSpot.CLIENT_SECRET, FakeHubSpot.REFRESH_TOKEN);
  }

  @Test
  void aLostReplyToARenameOrADeleteChangesNothing() {
    people(2);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=2 succeeded=2");
    sql("update model set email = 'new@example.com' where id = 1; delete from model where id = 2");
    hubSpot.onCall(
        call ->
            Optional.<Mishap>of(new Mishap.Dropped(true))
                .filter(it -> call.kind().writes() && hubSpot.calls(call.kind()) == 1));

    run("changed=1 removed=1 succeeded=2");

    assertThat(emails()).containsExactly("new@example.com");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExpiredTokenIsRenewedOnceOrStopsTheRun(boolean refused) {
    people(400);
    mirrorPeople(OAUTH + ", concurrency: 1", BY_EMAIL);
    hubSpot.onCall(
        call -> {
          if (call.kind() == Kind.UPSERT && hubSpot.calls(Kind.UPSERT) == 2) {
            hubSpot.expireTokens();
            hubSpot.refuseRefresh(refused);
          }
          return Optional.empty();
        });

    Run run = run();

    assertThat(hubSpot.calls(Kind.TOKEN)).isEqualTo(2);
    assertThat(Scenario.text(run.counts()))
        .isEqualTo(refused ? "added=400 succeeded=200 unsent=200" : "added=400 succeeded=400");
    assertThat(run.error().orElse("").contains("invalid_grant")).isEqualTo(refused);
  }

  @Test
  void partOfTheDailyQuotaIsLeftToOthersAndALaterRunSendsTheRest() {
    people(500);
    mirrorPeople(KEY + ", concurrency: 1", BY_EMAIL);
    hubSpot.limitDaily(1_000, 795);
    assertThat(failure())
        .contains("leave 20%", "200 of 1,000 calls", "after midnight", "quota_reserve");
    assertThat(emails()).hasSize(200);

    mirrorPeople(KEY + ", quota_reserve: 0", BY_EMAIL);
    run("resent=300 succeeded=300");
  }

  @Test
  void batchesUnderWayFinishBeforeTheReserveStopsARun() {
    people(2_000);
    mirrorPeople(KEY + ", concurrency: 4", BY_EMAIL);
    hubSpot.limitDaily(1_000, 796);
    hubSpot.onCall(
        call -> {
          hubSpot.answerAfter(Duration.ofMillis(100L * hubSpot.calls(Kind.UPSERT)));
          return Optional.empty();
        });

    Run run = run();

    assertThat(run.error().orElseThrow()).contains("quota_reserve");
    assertThat(run.counts().succeeded()).isPositive().isEqualTo(emails().size());
  }

  @Test
  void aRecordWhoseReplyWasLostInAnEarlierRunIsDeletedWithItsRow() {
    hubSpot.seed("contacts", Map.of("email", "u1@example.com"));
    people(2);
    mirrorPeople(KEY + ", max_attempts: 1", BY_EMAIL);
    hubSpot.onNext(Kind.UPSERT, new Mishap.Dropped(true));
    run("added=2 rejected=2");
    assertThat(emails()).hasSize(2);

    sql("delete from model");
    run("removed=2 succeeded=1 skipped=1");
    assertThat(emails()).containsExactly("u1@example.com");
  }

  @Test
  void anExhaustedQuotaThatNoHeaderForetoldBlamesNoRow() {
    people(300);
    mirrorPeople(OAUTH + ", concurrency: 1", BY_EMAIL);
    hubSpot.limitDaily(1_000, 996);

    assertThat(failure()).contains("daily API quota is used up", "after midnight");
    assertThat(hubSpot.throttled()).isOne();
    assertThat(failure()).contains("daily API quota is used up");
  }

  @Test
  void connectionsThatShareADestinationKeepWithinTheRateOfItsHeaders() {
    people(2_500);
    sql("create table model_b as select id, 'b' || email as email, firstname from model");
    mirrorPeople(KEY, BY_EMAIL);
    define(id + "_b", KEY, BY_EMAIL + ", mapping: {email: email}");
    hubSpot.limitRate(20, Duration.ofSeconds(1));

    var other =
        rig.driveInBackground(
            rig.host().runner().reserve(Trigger.of(id + "_b", "cli", Scope.NORMAL)));
    run("added=2500 succeeded=2500");

    assertThat(other.join().counts().succeeded()).isEqualTo(2_500);
    // Without pacing, 30 of the first 50 are turned away. A stalled machine can still bunch a few.
    assertThat(hubSpot.throttled()).isLessThan(10);
  }

  @ParameterizedTest
  @CsvSource({"423, '', 2 s", "477, 86400, 86400 s", "429, '', 10 s", "429, 3, 3 s"})
  void aBusyAccountIsLeftAloneForAsLongAsItNeeds(int status, String retryAfter, String wait) {
    people(1);
    mirrorPeople(KEY + ", max_wait: 1s", BY_EMAIL);
    hubSpot.onNext(
        Kind.UPSERT,
        new Mishap.Answered(
            status, retryAfter.isEmpty() ? Map.of() : Map.of("Retry-After", retryAfter), "{}"));

    assertThat(failure()).contains("asks for a wait of " + wait);
    run("resent=1 succeeded=1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWindowThatOthersHaveFilledIsWaitedOut(boolean retryAfter) {
    hubSpot.set(Quirk.RETRY_AFTER_ON_429, retryAfter);
    people(1);
    mirrorPeople(KEY, BY_EMAIL);
    hubSpot.onCall(
        call -> {
          if (call.kind() == Kind.PROPERTIES) {
            hubSpot.limitRate(1, Duration.ofMillis(700));
          }
          return Optional.empty();
        });

    run("added=1 succeeded=1");
    assertThat(hubSpot.throttled()).isLessThanOrEqualTo(1);
  }

  @Test
  void aMissingScopeStopsTheRunUnlessItOnlyHidesCustomObjects() {
    people(1);
    mirrorPeople(KEY, BY_EMAIL);
    String body =
        """
        {"category": "MISSING_SCOPES", "message": "Scopes are missing",
         "errors": [{"message": "Scopes", "context": {"requiredGranularScopes": ["crm.objects.contacts.write"]}}]}""";
    hubSpot.onCall(
        call ->
            Optional.<Mishap>of(new Mishap.Answered(403, Map.of(), body))
                .filter(it -> call.kind() == Kind.SCHEMAS || call.kind() == Kind.UPSERT));

    assertThat(failure()).contains("crm.objects.contacts.write");
    assertThat(hubSpot.calls(Kind.UPSERT)).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "200 | <html>A proxy</html>",
        "200 | {}",
        "207 | {\"results\": [], \"errors\": [{\"message\": \"Oops\"}]}"
      })
  void aLookupWithNoClearAnswerNeverCountsAsADelete(int status, String body) {
    people(1);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=1 succeeded=1");
    sql("delete from model");
    hubSpot.onNext(Kind.READ, new Mishap.Answered(status, Map.of(), body));

    run("removed=1 succeeded=1");
    assertThat(emails()).isEmpty();
  }

  @Test
  void aWrongKeyOrVersionIsNamed() {
    people(1);
    mirrorPeople("auth: {key: wrong-key}", BY_EMAIL);
    assertThat(failure()).contains("does not accept its credentials");

    mirrorPeople(KEY + ", api_version: 2020-01", BY_EMAIL);
    assertThat(failure()).contains("api_version");

    assertThatThrownBy(
            () -> mirrorPeople("auth: {type: oauth2, key: k}, api_version: v3", BY_EMAIL))
        .hasMessageContainingAll("such as 2026-09", "auth.refresh_token", "auth.key: ");
  }
}
