package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.delivery.DestinationClients;
import io.backhaul.fakes.hubspot.Call.Kind;
import io.backhaul.fakes.hubspot.Mishap;
import io.backhaul.fakes.hubspot.Property;
import io.backhaul.fakes.hubspot.Quirk;
import io.backhaul.spi.destination.RemoteField;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.threads.Stop;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HubSpotRecordsTest extends HubSpotScenario {
  private static final String LINKED =
      BY_EMAIL + ", mapping: {email: email, companies.external_id: company}";

  @Test
  void changedRowsTakeOneCallAHundredAndUnchangedOnesTakeNoWrite() {
    people(1_050);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=1050 succeeded=1050");
    assertThat(hubSpot.calls())
        .isEqualTo(Map.of(Kind.ACCOUNT, 1, Kind.SCHEMAS, 1, Kind.PROPERTIES, 1, Kind.UPSERT, 11));

    sql("update model set firstname = 'New'");
    run("changed=1050 succeeded=1050");
    assertThat(hubSpot.calls()).isEqualTo(Map.of(Kind.ACCOUNT, 1, Kind.UPSERT, 11));
    assertThat(values("contacts", "firstname")).hasSize(1_050).containsOnly("New");

    run("");
    assertThat(hubSpot.calls()).containsOnlyKeys(Kind.ACCOUNT);
  }

  @Test
  void nullClearsAFieldWhileZeroAndFalseAreStoredAndTheRestIsLeftAlone() {
    hubSpot.seed("contacts", Map.of("email", "a@example.com", "lastname", "Kept"));
    sql(
        "create table model as select 1 id, 'a@example.com' email, '555' phone, 5 score, true vip, 'Al' given");
    define(
        KEY,
        BY_EMAIL
            + ", mapping: {email: email, phone: phone, score: score, vip: vip, firstname: {column: given, skip_nulls: true}}");
    run("added=1 succeeded=1");
    assertThat(contact("a@example.com")).containsEntry("phone", "555");

    sql("update model set phone = null, score = 0, vip = false, given = null");
    run("changed=1 succeeded=1");

    assertThat(contact("a@example.com"))
        .doesNotContainKey("phone")
        .containsAllEntriesOf(
            Map.of("score", "0", "vip", "false", "lastname", "Kept", "firstname", "Al"));
  }

  @Test
  void valuesAreConvertedAndUpperCaseColumnsNeedNoMapping() {
    hubSpot.define("contacts", Property.of("id", "number"));
    hubSpot.seed(
        "contacts",
        Map.of("email", "a@example.com", "interests", "chess", "lifecyclestage", "customer"));
    sql(
        """
        create table model (id int, "EMAIL" text, "RENEWAL_DATE" timestamp, "LAST_SEEN" timestamptz,
          "PLAN" text, "INTERESTS" text[], "SCORE" text, "LIFECYCLESTAGE" text);
        insert into model values
          (1, ' A@Example.com', '2027-03-01 23:30', '2027-01-01 01:00:00.123456+02', 'Pro Plus',
           array[null, 'Golf', 'ROCK CLIMBING'], '1e-8', 'lead'),
          (2, 'b@example.com', null, null, null, null, 'many', null)""");
    define(KEY, "target: {object: Contact, match_on: EMAIL}");

    assertThat(failures(run("added=2 succeeded=1 rejected=1")))
        .containsExactly("2||The field score takes a number, but the value is 'many'");
    assertThat(contact("a@example.com"))
        .containsEntry("renewal_date", "2027-03-01")
        .containsEntry("last_seen", "2026-12-31T23:00:00.123Z")
        .containsEntry("plan", "pro_plus")
        .containsEntry("interests", "golf;rock_climbing")
        .containsEntry("score", "0.00000001")
        .containsEntry("lifecyclestage", "lead");
  }

  @ParameterizedTest
  @CsvSource({
    "delete_created, removed=2 succeeded=1 skipped=1, Name 1",
    "delete_any, removed=2 succeeded=2, ",
    "clear, removed=2 succeeded=2, ;"
  })
  void onRemoveDecidesWhatBecomesOfARecordThatWasThereBefore(
      String choice, String counts, String left) {
    hubSpot.seed("contacts", Map.of("email", "u1@example.com", "lastname", "Kept"));
    people(2);
    mirrorPeople(
        KEY,
        choice.equals("delete_created")
            ? BY_EMAIL
            : BY_EMAIL.replace("}", ", on_remove: " + choice + "}"));
    run("added=2 succeeded=2");

    sql("delete from model");
    assertThat(failures(run(counts)))
        .allSatisfy(
            it -> assertThat(it).startsWith("1|").contains("was in HubSpot before", "delete_any"));

    assertThat(values("contacts", "firstname"))
        .isEqualTo(left == null ? List.of() : List.of(left.split(";", -1)));
    assertThat(values("contacts", "lastname").contains("Kept")).isEqualTo(left != null);
    assertThat(emails()).doesNotContain("");
    run("");
  }

  @Test
  void aRecordThatAUserMadeInPlaceOfOursIsKeptAndOneThatIsGoneIsDone() {
    people(2);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=2 succeeded=2");
    hubSpot.records("contacts").forEach(it -> hubSpot.archive("contacts", idOf(it)));
    hubSpot.seed("contacts", Map.of("email", "u1@example.com"));

    sql("delete from model");
    run("removed=2 succeeded=1 skipped=1");

    assertThat(emails()).containsExactly("u1@example.com");
  }

  @Test
  void aChangedMatchValueUpdatesTheSameRecordWhichStaysOurs() {
    people(2);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=2 succeeded=2");
    String first = idOf(contact("u1@example.com"));

    sql("update model set email = 'new@example.com' where id = 1");
    run("changed=1 succeeded=1");
    assertThat(idOf(contact("new@example.com"))).isEqualTo(first);
    assertThat(emails()).hasSize(2);

    sql("delete from model where id = 1");
    run("removed=1 succeeded=1");
    assertThat(emails()).containsExactly("u2@example.com");
  }

  @Test
  void aValueThatChangesToAnExistingRecordsWritesThatAndThenRemovesOurOldOne() {
    String existing = hubSpot.seed("contacts", Map.of("email", "old@example.com"));
    people(1);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=1 succeeded=1");

    sql("update model set email = 'old@example.com'");
    run("changed=1 succeeded=1");
    run();

    assertThat(values("contacts", "hs_object_id")).containsExactly(existing);
    assertThat(contact("old@example.com")).containsEntry("firstname", "Name 1");
  }

  @Test
  void rowsThatShareAMatchValueOrHaveNoneAreNotSent() {
    people(4);
    sql(
        "update model set email = 'U1@example.com ' where id = 2; update model set email = '' where id = 3");
    mirrorPeople(KEY, BY_EMAIL);

    assertThat(failures(run())).hasSize(3).allMatch(it -> it.contains("match"));
    assertThat(emails()).containsExactly("u4@example.com");
  }

  @Test
  void withoutCreateARowWaitsForItsRecord() {
    people(1);
    mirrorPeople(KEY, BY_EMAIL.replace("}", ", create: false}"));
    assertThat(failures(run("added=1 rejected=1")))
        .singleElement()
        .asString()
        .startsWith("1|NO_RECORD|");
    assertThat(emails()).isEmpty();

    hubSpot.seed("contacts", Map.of("email", "u1@example.com"));
    run("resent=1 succeeded=1");
    assertThat(values("contacts", "firstname")).containsExactly("Name 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "companies | name | ''",
        "deals | dealname | , dealstage: {value: closedwon}, pipeline: {value: default}",
        "workspaces | title | ''"
      })
  void otherObjectsAreMirroredByAUniqueProperty(String object, String title, String constants) {
    people(2);
    define(
        KEY,
        "target: {object: %s, match_on: external_id}, mapping: {external_id: id, %s: firstname%s}"
            .formatted(object, title, constants));
    run("added=2 succeeded=2");
    sql("delete from model where id = 1");
    run("removed=1 succeeded=1");

    assertThat(values(object, title)).containsExactly("Name 2");
  }

  @Test
  void checkNamesEveryMistakeOfAMappingAndARunSendsNothing() {
    people(1);
    define(
        KEY,
        "target: {object: deals, match_on: dealname}, mapping: {dealname: firstname, amont: id, hs_object_id: id, companies.domain: email, contcts.email: email}");

    Rig.Output check = rig.cli("check", id);

    assertThat(check.code()).isNotZero();
    assertThat(check.out() + check.err())
        .contains(
            "dealname cannot identify a record of deals. Use external_id",
            "no field amont. Did you mean amount?",
            "hs_object_id is read-only",
            "needs dealstage",
            "needs pipeline",
            "domain cannot identify a record of companies",
            "Did you mean contacts?");
    assertThat(failure()).contains("amont");
    assertThat(hubSpot.calls().keySet()).noneMatch(Kind::writes);
  }

  @Test
  void objectsAndTheirFieldsAreDiscovered() {
    mirrorPeople(KEY, BY_EMAIL);
    var destination = rig.host().definitions().destination(id + "_hub");
    try (var clients = new DestinationClients(rig.host().store(), rig.clock)) {
      var service = destination.service();
      List<RemoteObject> objects =
          clients.using(destination, it -> it.ask(service::objects, new Stop()));
      List<RemoteField> fields =
          clients.using(
              destination, it -> it.ask(http -> service.fields("workspaces", http), new Stop()));

      assertThat(objects)
          .map(RemoteObject::name)
          .containsExactly("contacts", "companies", "deals", "workspaces");
      assertThat(fields)
          .contains(
              new RemoteField("title", "title", "string", true, true, false),
              new RemoteField("external_id", "external id", "string", true, false, true),
              new RemoteField("hs_object_id", "hs object id", "number", false, false, false));
    }
  }

  @Test
  void aNewPropertyIsFoundAtOnceAndARemovedOneStopsTheRun() {
    people(3);
    define(KEY, BY_EMAIL + ", mapping: {email: email, nickname: firstname}");
    assertThat(failure()).contains("no field nickname");

    hubSpot.define("contacts", Property.of("nickname", "string"));
    run("added=3 succeeded=3");

    hubSpot.undefine("contacts", "nickname");
    sql("update model set firstname = 'New'");
    assertThat(failure()).contains("\"nickname\" does not exist");
    assertThat(hubSpot.calls(Kind.UPSERT)).isOne();
  }

  @Test
  void anotherAccountBehindTheSameAddressIsNotWrittenTo() {
    people(1);
    mirrorPeople(KEY, BY_EMAIL);
    run("added=1 succeeded=1");

    hubSpot.reset();

    assertThat(failure()).contains("account", "reset");
  }

  @Test
  void aPlanShowsTheRequestAndWritesNothing() {
    people(1);
    mirrorPeople(KEY, BY_EMAIL);

    assertThat(rig.cli("plan", id).out())
        .contains("/crm/objects/2026-09/contacts/batch/upsert", "u1@example.com");
    assertThat(emails()).isEmpty();
  }

  @Test
  void aChangedOrNullParentRemovesTheOldLinkButNotThoseOfUsers() {
    String acme = company("acme");
    String bolt = company("bolt");
    String labelled = company("cog");
    String unsynced = hubSpot.seed("companies", Map.of("name", "Made by a user"));
    sql("create table model as select 1 id, 'a@example.com' email, 'acme' company");
    define(KEY, LINKED);
    run("added=1 succeeded=1");
    String contact = idOf(contact("a@example.com"));
    assertThat(hubSpot.linked(contact, "companies")).containsExactly(acme);
    hubSpot.link(contact, labelled, "Adviser");
    hubSpot.link(contact, unsynced, "");
    // So many that the links take more than one page.
    List<String> many = IntStream.range(0, 500).mapToObj(n -> company("other" + n)).toList();
    many.forEach(other -> hubSpot.link(contact, other, ""));

    sql("update model set company = 'bolt'");
    run("changed=1 succeeded=1");
    assertThat(hubSpot.linked(contact, "companies"))
        .containsExactlyInAnyOrder(bolt, labelled, unsynced);

    sql("update model set company = null");
    run("changed=1 succeeded=1");
    assertThat(hubSpot.linked(contact, "companies")).containsExactlyInAnyOrder(labelled, unsynced);
  }

  @Test
  void aRowWaitsForItsParent() {
    sql("create table model as select 1 id, 'a@example.com' email, 'acme' company");
    define(KEY, LINKED);
    assertThat(failures(run("added=1 rejected=1")))
        .singleElement()
        .asString()
        .contains("PARENT_NOT_FOUND", "'acme'");
    assertThat(emails()).isEmpty();

    String acme = company("acme");
    run("resent=1 succeeded=1");
    assertThat(hubSpot.linked(acme, "contacts")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 502})
  void aFailedLinkIsMadeAgainAndItsRecordStaysOurs(int status) {
    hubSpot.set(Quirk.RESULTS_NAME_THE_CREATOR, false);
    hubSpot.set(Quirk.TOKENS_NAME_THEIR_APP, false);
    String acme = company("acme");
    people(2);
    sql("alter table model add company text default 'acme'");
    define(KEY, LINKED);
    hubSpot.onNext(Kind.LINK, new Mishap.Answered(status));
    run("added=2 succeeded=2");
    assertThat(hubSpot.linked(acme, "contacts")).hasSize(2);

    sql("delete from model");
    run("removed=2 succeeded=2");
    assertThat(emails()).isEmpty();
  }

  private static String company(String key) {
    return hubSpot.seed("companies", Map.of("name", key, "external_id", key));
  }
}
