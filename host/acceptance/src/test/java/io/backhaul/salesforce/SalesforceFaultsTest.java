package io.backhaul.salesforce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.acceptance.Rig;
import io.backhaul.fakes.salesforce.Call;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.fakes.salesforce.Quirk;
import io.backhaul.fakes.salesforce.Reply;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signing in, mistakes in a definition, limits, and calls that go wrong. */
class SalesforceFaultsTest extends OrgScenario {
  private static final String ONE_AT_A_TIME = "concurrency: 1, ";
  private static final String NO_BULK = "bulk_above: 10000";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void signsInAgainOnceWhenTheTokenExpiresAndStopsIfThatIsRefused(boolean jwt) {
    people(700);
    String auth =
        "auth: {type: jwt, client_id: %s, username: %s, private_key: '%s'}"
            .formatted(
                FakeSalesforce.CLIENT_ID,
                FakeSalesforce.USERNAME,
                FakeSalesforce.privateKey().replace("\n", "\\n"));
    define(ONE_AT_A_TIME + (jwt ? auth : SECRET), NO_BULK, FIELDS);
    org.hook(
        (call, apply) -> {
          if (call == Call.UPSERT && org.calls(call) == 3) {
            org.expireTokens();
          }
          return apply.get();
        });
    run(700, 0);
    assertThat(org.calls(Call.TOKEN)).isEqualTo(2);

    sql("update people set phone = '556'");
    org.refuseSignIn(true);
    assertThat(failure())
        .contains("invalid_grant", "Check client_id")
        .doesNotContain(FakeSalesforce.CLIENT_SECRET);
    assertThat(org.calls(Call.TOKEN)).isOne();

    org.refuseSignIn(false);
    run(300, 0);
    assertThat(contacts()).extracting(it -> it.get("Phone")).containsOnly("556");
  }

  @Test
  void checkNamesEveryMistakeOfAMappingBeforeAnyRowIsSent() {
    people(1);
    define(SECRET, "match_on: Phone", "Phone: phone, Name: name, Emial: code, Account.Name: code");

    Rig.Output check = rig.cli("check");

    assertThat(check.code()).isNotZero();
    assertThat(check.out() + check.err())
        .contains(
            "Phone cannot identify a record of Contact",
            "Name is read-only",
            "Did you mean Email?",
            "Name cannot identify a record of Account",
            "needs LastName");
    define(SECRET, "object: Contacts", FIELDS);
    assertThat(failure()).contains("Salesforce has no object 'Contacts'");
    define(SECRET + ", api_version: 99", "", FIELDS);
    assertThat(failure()).contains("410", "api_version");
    assertThat(contacts()).isEmpty();
  }

  @Test
  void refusesSettingsThatCannotSignIn() {
    assertThatThrownBy(
            () -> define("auth: {type: jwt, client_id: a, private_key: not-a-key-9}", "", FIELDS))
        .hasMessageContainingAll("username", "is required when type is jwt", "BEGIN PRIVATE KEY")
        .hasMessageNotContaining("not-a-key-9");
  }

  @Test
  void aPlanAndAnUnchangedRunWriteNothingAndAnotherOrgNeedsAReset() {
    people(3);
    define();
    assertThat(rig.cli("plan", Rig.ID).out())
        .contains("/composite/sobjects/Contact/External_Id__c", "Name 3");
    assertThat(contacts()).isEmpty();
    run(3, 0);

    run(0, 0);
    assertThat(Stream.of(Call.values()).filter(it -> org.calls(it) > 0))
        .containsOnly(Call.RESOURCES);

    org.changeOrgId();
    assertThat(failure()).contains("reset");
  }

  @Test
  void leavesPartOfTheDailyQuotaAndBlamesNoRowWhenItIsGone() {
    people(1_000);
    define(ONE_AT_A_TIME + SECRET, NO_BULK, FIELDS);
    org.dailyRequests(76, 100);
    assertThat(failure()).contains("leave 20%", "20 of 100 calls are left", "quota_reserve");
    assertThat(contacts()).hasSize(400);

    org.dailyRequests(0, 100);
    org.hook(
        (call, apply) -> {
          if (call == Call.UPSERT) {
            org.dailyRequests(100, 100);
          }
          return apply.get();
        });
    assertThat(failure()).contains("daily API quota is used up", "TotalRequests");
    assertThat(org.calls(Call.UPSERT)).isOne();

    org.dailyRequests(0, 100);
    disturb(
        Call.UPSERT,
        1,
        false,
        Reply.error(403, "REQUEST_LIMIT_EXCEEDED", "ConcurrentRequests Limit exceeded."));
    run(600, 0);
    assertThat(org.calls(Call.UPSERT)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {50, MANY})
  void triesLockedRowsAgainTogether(int rows) {
    people(rows);
    define();
    Set<String> seen = new HashSet<>();
    org.rule(
        record ->
            Optional.of(record.get(KEY))
                .filter(code -> code.endsWith("7") && seen.add(code))
                .map(code -> new FakeSalesforce.Refusal("UNABLE_TO_LOCK_ROW", "locked: " + code)));

    run(rows, 0);

    assertThat(contacts()).hasSize(rows);
    assertThat(org.calls(Call.UPSERT) + org.calls(Call.CREATE_JOB)).isEqualTo(2);
  }

  @Test
  void aFullOrgStopsTheRun() {
    people(3);
    define();
    org.rule(it -> Optional.of(new FakeSalesforce.Refusal("STORAGE_LIMIT_EXCEEDED", "full")));

    assertThat(failure()).contains("out of storage");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lostRepliesAndARecordThatVanishesLeaveMirrorKnowingWhatItCreated(boolean quirks) {
    org.set(Quirk.OFFSET_HAS_A_COLON, quirks);
    org.set(Quirk.DELETED_ID_IS_AN_INVALID_REFERENCE, quirks);
    people(5);
    seed("P1");
    define();
    disturb(Call.UPSERT, 1, true, Reply.LOST);
    run(5, 0);
    assertThat(contacts()).hasSize(5);

    sql("delete from people where id = 5");
    disturb(Call.DELETE, 1, true, Reply.LOST);
    run(1, 0);

    String vanishing = contact("P2").get("Id");
    org.hook(
        (call, apply) -> {
          if (call == Call.DELETE) {
            org.delete("Contact", vanishing);
          }
          return apply.get();
        });
    sql("delete from people");
    run(3, 0);
    assertThat(contacts()).extracting(it -> it.get(KEY)).containsExactly("P1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFieldThatIsDroppedDuringARunIsNamedWithoutABurstOfCalls(boolean failsTheCall) {
    org.set(Quirk.UNKNOWN_FIELD_FAILS_THE_CALL, failsTheCall);
    people(20);
    define();
    org.hook(
        (call, apply) -> {
          if (call == Call.UPSERT) {
            org.dropField("Contact", "Phone");
          }
          return apply.get();
        });

    assertThat(failsTheCall ? failure() : rejections(run(0, 20)).get(0))
        .contains("INVALID_FIELD", "No such column 'Phone'");
    assertThat(org.calls(Call.UPSERT)).isOne();
  }
}
