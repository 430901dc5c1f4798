package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.api.Served.Client;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DataAccessTest {
  private static final String CUSTOMERS = "/connections/customers";
  private static final String LEADS = "/connections/leads";

  private final Served served = new Served().withCustomers(3);
  private final Client admin = served.admin;

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void anEditNeedsDataAccessToTheOldSourceAndTheNew() {
    served.addLeads();
    Client editor = served.token("crm", "'role': 'editor', 'sources': ['crm']");

    for (String path : List.of(LEADS, "/connections/fresh")) {
      assertThat(
              editor.put(path, served.edited(LEADS, Map.of("source", " warehouse "))).problem(403))
          .contains("'warehouse'");
    }
    assertThat(editor.put(CUSTOMERS, served.edited(LEADS, Map.of())).problem(403))
        .contains("'warehouse'");
    editor.put("/connections/fresh", served.edited(LEADS, Map.of())).is(201);
  }

  @Test
  void aRunsErrorIsShownOnlyWithDataAccessToTheSourceThatItRead() {
    served.addLeads();
    admin
        .put(
            CUSTOMERS,
            "{'source': 'warehouse', 'destination': 'app', 'primary_key': 'id', 'query': 'select email::int as id from customers', 'target': {'upsert': {'method': 'POST', 'path': '/'}}}")
        .is(200);
    String run = admin.run().getString("id");
    Client granted = served.token("granted", "'role': 'viewer', 'sources': ['warehouse']");
    Client other = served.token("other", "'role': 'editor', 'sources': ['crm']");
    assertThat(granted.get("/runs/" + run).text()).contains("user1@example.com");

    admin.delete(CUSTOMERS).is(200);
    other.put(CUSTOMERS, served.edited(LEADS, Map.of())).is(201);

    assertThat(
            List.of(
                other.get("/runs/" + run),
                other.get("/runs"),
                other.get(Served.RUNS),
                other.post("/runs/" + run + "/cancel", ""),
                other.get("/runs/" + run + "/export")))
        .allSatisfy(
            answer ->
                assertThat(answer.text()).contains("data access").doesNotContain("example.com"));
  }

  @Test
  void aLimitedTokenListsOnlyItsConnectionsAndWhatTheyUse() {
    served.addLeads();
    admin.run();
    Client limited =
        served.token("leads", "'role': 'editor', 'sources': ['crm'], 'connections': ['leads']");
    limited.post(LEADS + "/runs", "").is(202);

    assertThat(limited.get("/runs").each("connection")).containsExactly("leads");
    assertThat(limited.get("/connections").each("id")).containsExactly("leads");
    assertThat(limited.get("/connections?format=yaml").text()).doesNotContain("warehouse");
    assertThat(limited.get("/sources").each("id")).containsExactly("crm");
    limited.get("/sources/warehouse").problem(403);
    limited.put("/connections/fresh", served.edited(LEADS, Map.of())).problem(403);
    assertThat(served.token("none", "'role': 'viewer', 'connections': []").get("/runs").each("id"))
        .isEmpty();
  }

  @Test
  void aGrantThatIsMistakenOrCouldBeLiftedIsRefused() {
    assertThat(
            admin
                .post("/tokens", "{'name': 'a', 'role': 'viewer', 'sources': ['wharehouse']}")
                .problem(422))
        .contains("wharehouse");
    assertThat(
            admin
                .post("/tokens", "{'name': 'a', 'role': 'admin', 'connections': ['customers']}")
                .problem(422))
        .contains("cannot be limited");
    assertThat(admin.post("/tokens", "{'name': 'a', 'role': 'boss'}").problem(400))
        .contains("viewer");
    served.token("a", "'role': 'viewer'");
    admin.post("/tokens", "{'name': 'A', 'role': 'viewer'}").problem(409);
  }

  @Test
  void anEditorCannotDrawASecretOutOfAConnection() {
    served.rig.define(
        Rig.TABLE
            + "target: {upsert: {method: POST, path: /a, headers: {X-Api-Key: 'hidden-prefix-{{ key }}'}}}");
    admin.put("/destinations/theirs", served.edited("/destinations/app", Map.of())).is(201);
    Client editor = served.token("editor", "'role': 'editor', 'sources': ['warehouse']");

    assertThat(editor.post(CUSTOMERS + "/plan", "").is(200).text())
        .contains("X-Api-Key")
        .doesNotContain("hidden-prefix");
    assertThat(
            editor
                .put(CUSTOMERS, served.edited(CUSTOMERS, Map.of("destination", "theirs")))
                .problem(422))
        .contains("Give the secret again");
    assertThat(
            editor
                .put(CUSTOMERS, served.edited(CUSTOMERS, Map.of()).replace("X-Api-Key", "X-Note"))
                .text())
        .doesNotContain("hidden-prefix");
  }
}
