package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.fakes.hubspot.Call.Kind;
import io.backhaul.fakes.hubspot.Mishap;
import io.backhaul.fakes.hubspot.Quirk;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What HubSpot's documentation leaves open. */
class HubSpotDoubtsTest extends HubSpotScenario {
  private static final String BY_NAME =
      "target: {object: contacts, match_on: external_id%s}, mapping: {external_id: firstname, email: email}";

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRowNeverOverwritesOneWhoseUniqueValueDiffersOnlyInCase(boolean ignored) {
    hubSpot.set(Quirk.UNIQUE_VALUES_IGNORE_CASE, ignored);
    people(2);
    define(KEY, BY_NAME.formatted(""));
    run("added=2 succeeded=2");

    sql("insert into model values (3, 'u3@example.com', 'NAME 1')");
    assertThat(failures(run()))
        .containsExactlyInAnyOrder(
            "1||2 rows have this match value, letter case aside, so none is sent.",
            "3||2 rows have this match value, letter case aside, so none is sent.");
    assertThat(emails()).containsExactlyInAnyOrder("u1@example.com", "u2@example.com");

    sql("update model set firstname = 'Name 3' where id = 3");
    assertThat(failures(run())).isEmpty();
    assertThat(values("contacts", "external_id"))
        .containsExactlyInAnyOrder("Name 1", "Name 2", "Name 3");
  }

  @Test
  void aCaseSensitiveTargetSendsBothRows() {
    people(2);
    sql("update model set firstname = 'NAME 1' where id = 2");
    define(KEY, BY_NAME.formatted(", case_sensitive: true"));

    run("added=2 succeeded=2");
    assertThat(values("contacts", "external_id")).containsExactlyInAnyOrder("Name 1", "NAME 1");
  }

  @Test
  void aLostPropertyStopsTheRunEvenIfOnlyTheMessageHasItsCode() {
    people(4);
    mirrorPeople(KEY, BY_EMAIL);
    String body =
        """
        {"category": "VALIDATION_ERROR", "message": "Property values were not valid: [{\\"error\\":\\"PROPERTY_DOESNT_EXIST\\",\\"name\\":\\"firstname\\"}]"}
        """;
    hubSpot.onNext(Kind.UPSERT, new Mishap.Answered(400, Map.of(), body));

    assertThat(failure()).contains("does not accept a mapped property", "firstname");
    assertThat(hubSpot.calls(Kind.UPSERT)).isEqualTo(1);
  }

  @Test
  void clearingOnlyALinkSendsNoEmptyUpdate() {
    String company = hubSpot.seed("companies", Map.of("external_id", "Name 1", "name", "Acme"));
    people(1);
    define(
        KEY,
        "target: {object: contacts, match_on: email, on_remove: clear}, mapping: {email: email, companies.external_id: firstname}");
    run("added=1 succeeded=1");
    String contact = idOf(contact("u1@example.com"));
    assertThat(hubSpot.linked(contact, "companies")).containsExactly(company);
    hubSpot.onCall(
        call ->
            call.kind() == Kind.UPDATE && call.body().contains("\"properties\":{}")
                ? Optional.of(new Mishap.Answered(400))
                : Optional.empty());

    sql("delete from model");
    run("removed=1 succeeded=1");
    assertThat(hubSpot.linked(contact, "companies")).isEmpty();
  }

  @Test
  void aShortUnknownNameGetsNoFarFetchedSuggestion() {
    people(1);
    define(KEY, BY_EMAIL);

    assertThat(failure()).contains("no field id. Create it");
  }
}
