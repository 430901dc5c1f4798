package io.backhaul.salesforce;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.fakes.salesforce.Call;
import io.backhaul.fakes.salesforce.FakeSalesforce;
import io.backhaul.fakes.salesforce.Quirk;
import io.backhaul.run.Run;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of rows. A test that takes a number of rows runs on each of the two APIs. */
class SalesforceRowsTest extends OrgScenario {
  @ParameterizedTest
  @ValueSource(ints = {9, MANY + 9})
  void nullClearsAFieldWhileZeroFalseAndAnyTextAreStored(int rows) {
    people(rows);
    sql(
        """
        alter table people add score numeric default 5, add vip boolean default true,
          add note text default 'old', add first text default 'Kept', add born date, add seen timestamptz,
          add plan text, add tags text[], add seats numeric(9, 2) default 5""");
    org.seed("Contact", Map.of(KEY, "P1", "LastName", "Before", "LeadSource", "Web"));
    define(
        SECRET,
        "",
        FIELDS
            + ", SCORE__C: score, Vip__c: vip, Description: note, FirstName: {column: first, skip_nulls: true},"
            + " Birthdate: born, Seen_At__c: seen, Plan__c: plan, Tags__c: tags, Seats__c: seats");
    run(rows, 0);
    sql(
        """
        update people set phone = null, score = 0, vip = false, first = null, born = '1990-02-03',
          seen = '2027-01-01 12:00:00.123456+02', plan = 'pro', tags = '{a,C}';
        update people set note = '#N/A' where id = 1;
        update people set note = '', vip = null where id = 2;
        update people set note = E'Zoë, "the"\\r\\n😀 \\\\ end' where id = 3""");

    run(rows, 0);

    assertThat(contacts())
        .hasSize(rows)
        .allSatisfy(
            it ->
                assertThat(it)
                    .doesNotContainKey("Phone")
                    .containsAllEntriesOf(
                        Map.of(
                            "Score__c", "0",
                            "Seats__c", "5",
                            "Vip__c", "false",
                            "FirstName", "Kept",
                            "Birthdate", "1990-02-03",
                            "Seen_At__c", "2027-01-01T10:00:00.000+0000",
                            "Plan__c", "Pro",
                            "Tags__c", "A;C")));
    assertThat(contact("P1"))
        .containsEntry("Description", "#N/A")
        .containsEntry("LeadSource", "Web");
    assertThat(contact("P2")).doesNotContainKey("Description");
    assertThat(contact("P3")).containsEntry("Description", "Zoë, \"the\"\r\n😀 \\ end");
    assertThat(org.calls(Call.CREATE_JOB)).isEqualTo(rows > MANY ? 1 : 0);
    assertThat(org.calls(Call.UPSERT)).isOne();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mirrorsThroughBothApisWhicheverWayTheUndocumentedBehavioursGo(boolean quirks) {
    Stream.of(Quirk.values()).forEach(it -> org.set(it, quirks));
    people(MANY + 2);
    sql("alter table people add email text; update people set email = 'bad' where id = 37");
    seed("P1");
    define(SECRET, "", FIELDS + ", Email: email");
    assertThat(rejections(run(MANY + 1, 1)))
        .singleElement()
        .asString()
        .startsWith("37|INVALID_EMAIL_ADDRESS|Email: invalid email address: bad")
        .doesNotContain("--");

    sql("update people set email = null; insert into people values (999, 'New', 'N', null, null)");
    run(2, 0);
    assertThat(org.calls(Call.CREATE_JOB)).isZero();

    Map<String, String> before = contact("P2");
    sql("update people set code = code || '-x'");
    run(MANY + 3, 0);
    assertThat(org.calls(Call.CREATE_JOB)).isOne();
    assertThat(contacts()).hasSize(MANY + 3);
    assertThat(contact("P2-x")).containsEntry("Id", before.get("Id"));

    sql("delete from people");
    Run removal = run(MANY + 2, 0);
    assertThat(org.calls(Call.CREATE_JOB)).isOne();
    assertThat(removal.counts().skipped()).isOne();
    assertThat(contacts()).extracting(it -> it.get(KEY)).containsExactly("P1-x");
  }

  @Test
  void oneBadRecordDoesNotSinkItsBatchEvenIfTheWholeCallIsRefused() {
    people(100);
    sql("alter table people add seats numeric; update people set seats = 1.5 where id = 37");
    sql("update people set name = null where id = 80");
    define(SECRET, "", FIELDS + ", Seats__c: seats");

    assertThat(rejections(run(98, 2)))
        .containsExactlyInAnyOrder(
            "37|JSON_PARSER_ERROR|Cannot deserialize instance of int from 1.5",
            "80|REQUIRED_FIELD_MISSING|Required fields are missing: [LastName]");
    assertThat(contacts()).hasSize(98);
  }

  @Test
  void onRemoveCanClearOrDeleteARecordThatWasThereBefore() {
    people(3);
    Stream.of("P1", "P2", "P3").forEach(this::seed);
    define();
    run(3, 0);

    sql("delete from people where id = 1");
    assertThat(run(0, 0).counts().skipped()).isOne();
    define(SECRET, "on_remove: clear", FIELDS);
    sql("delete from people where id = 2");
    run(1, 0);
    define(SECRET, "on_remove: delete_any", FIELDS);
    sql("delete from people where id = 3");
    run(1, 0);

    assertThat(contacts()).hasSize(2);
    assertThat(contact("P1")).containsEntry("Phone", "555");
    assertThat(contact("P2")).doesNotContainKey("Phone").containsEntry("LastName", "Name 2");
  }

  @Test
  void aChangedMatchValueUpdatesTheSameRecordWhateverItsCharacters() {
    people(3);
    sql("update people set code = E'O''Neil \\\\ & +%\\n\"é\"' where id = 1");
    define();
    run(3, 0);
    String id = contact("O'Neil \\ & +%\n\"é\"").get("Id");

    sql("update people set code = 'x'') OR Id != ('' ' where id = 1");
    sql("update people set code = 'p3' where id = 2");
    Run run = run(1, 0);

    assertThat(contacts()).hasSize(3);
    assertThat(contact("x') OR Id != ('")).containsEntry("Id", id);
    assertThat(run.counts().invalid()).as("rows that share a match value").isEqualTo(2);
  }

  @Test
  void matchesAnAddressInAnyCaseAndRejectsOneThatSeveralRecordsHave() {
    people(2);
    sql("update people set code = code || '@Example.com'");
    Stream.of("p1", "p2", "p2")
        .forEach(it -> org.seed("Contact", Map.of("Email", it + "@example.com", "LastName", "B")));
    define(SECRET, "match_on: Email", "EMAIL: code, LastName: name");

    assertThat(rejections(run(1, 1))).singleElement().asString().contains("DUPLICATE_EXTERNAL_ID");
    assertThat(contacts()).extracting(it -> it.get("LastName")).containsExactly("Name 1", "B", "B");
  }

  @Test
  void caseSensitiveKeysThatDifferOnlyInOuterSpacesAreInvalidInAnyBatch() {
    people(MANY + 1);
    sql("update people set code = 'P1 ' where id = %d".formatted(MANY + 1));
    sql("update people set code = 'p3' where id = 2");
    sql("alter table people add unique (code)");
    define(SECRET, "match_on: Code__c, bulk_above: 10000", "Code__c: code, LastName: name");

    assertThat(rejections(run(MANY - 1, 0)))
        .containsExactlyInAnyOrder(
            "1||2 rows have this match value, outer spaces aside, so none is sent.",
            "202||2 rows have this match value, outer spaces aside, so none is sent.");
    assertThat(contacts())
        .extracting(it -> it.get("Code__c"))
        .contains("p3", "P3")
        .doesNotContain("P1");
  }

  @Test
  void aCaseSensitiveKeyKeepsItsRecordWhenOnlyItsOuterSpacesChange() {
    people(2);
    define(SECRET, "match_on: Code__c", "Code__c: code, LastName: name");
    run(2, 0);

    sql("update people set code = 'P1 ' where id = 1");
    sql("update people set id = 3, code = ' P2' where id = 2");
    run(2, 0);
    run(0, 0);

    assertThat(contacts()).extracting(it -> it.get("Code__c")).containsExactly("P1", "P2");
    mirrorDeletesAll(2);
  }

  @Test
  void enrichesRecordsByTheirIdInEitherLength() {
    people(3);
    sql("update people set code = '%s' where id = 1".formatted(seed("A")));
    sql("update people set code = '%s' where id = 2".formatted(seed("B").substring(0, 15)));
    define(SECRET, "match_on: Id, create: false", "Id: code, Phone: phone");

    assertThat(rejections(run(2, 1))).singleElement().asString().startsWith("3|NO_RECORD");
    assertThat(contacts()).extracting(it -> it.get("Phone")).containsExactly("555", "555");
  }

  @ParameterizedTest
  @ValueSource(ints = {9, MANY + 9})
  void findsAParentByItsExternalIdAndUnlinksOnNull(int rows) {
    people(rows);
    sql("alter table people add account text default 'ACME'");
    String acme = org.seed("Account", Map.of(KEY, "acme", "Name", "Acme"));
    org.seed("Contact", Map.of(KEY, "P1", "LastName", "Before", "AccountId", acme));
    sql("update people set account = null where id = 1");
    sql("update people set account = 'later' where id = 2");
    define(SECRET, "", FIELDS + ", account.external_id__c: account");

    assertThat(rejections(run(rows - 1, 1)))
        .singleElement()
        .asString()
        .startsWith("2|INVALID_FIELD|Foreign key external ID: later not found");
    assertThat(org.calls(Call.CREATE_JOB)).isEqualTo(rows > MANY ? 1 : 0);
    assertThat(contact("P1")).doesNotContainKey("AccountId");
    assertThat(contact("P3")).containsEntry("AccountId", acme);

    String later = org.seed("Account", Map.of(KEY, "later", "Name", "Later"));
    run(1, 0);
    assertThat(contact("P2")).containsEntry("AccountId", later);
  }

  @Test
  void assignmentRulesChangeNoOwnerUnlessAskedTo() {
    people(MANY);
    sql("alter table people add owner text default 'bo@example.com'");
    String bo = org.seed("User", Map.of("Email", "bo@example.com"));
    String fields = "External_Id__c: code, LastName: name, 'User:Owner.Email': owner";
    define(SECRET, "object: lead", fields);
    run(MANY, 0);
    sql("update people set name = 'Changed' where id = 1");
    run(1, 0);
    assertThat(org.records("Lead")).extracting(it -> it.get("OwnerId")).containsOnly(bo);

    define(SECRET, "object: lead, assignment_rules: true", fields);
    sql("update people set name = 'Again'");
    run(MANY, 0);
    assertThat(org.records("Lead"))
        .extracting(it -> it.get("OwnerId"))
        .containsOnly(FakeSalesforce.ASSIGNED_OWNER);
  }

  @Test
  void aFieldThatIsSetOnceGoesOnlyToNewRecords() {
    people(2);
    seed("P1");
    define(SECRET, "", FIELDS + ", Origin__c: name");
    run(2, 0);
    sql("update people set name = 'Changed'");
    run(2, 0);

    assertThat(contacts()).extracting(it -> it.get("LastName")).containsOnly("Changed");
    assertThat(contacts()).extracting(it -> it.get("Origin__c")).containsExactly(null, "Name 2");
  }
}
