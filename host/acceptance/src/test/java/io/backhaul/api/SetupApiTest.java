package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.api.Served.Client;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SetupApiTest {
  private static final String PEOPLE = "/connections/people/draft";
  private static final String DRAFT =
      """
      {'source': 'warehouse', 'destination': 'app', 'table': 'customers', 'primary_key': 'id',
       'mapping': {'id': 'id', 'traits.plan': 'plan', 'origin': {'value': 'dwh'}},
       'target': {'batch_size': 2, 'upsert': {'path': '/upsert'}}}""";

  private final Served served = new Served().withCustomers(30);
  private final Client admin = served.admin;
  private final FakeApi api = served.rig.api;

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void typesListTheKeysOfPluginsAndOfTheHost() {
    JsonObject types = admin.get("/types").is(200).json();

    JsonObject postgres = named(types.get("sources"), "postgres");
    assertThat(named(postgres.get("settings"), "password").getString("shape")).isEqualTo("secret");
    assertThat(named(postgres.get("settings"), "port").getInt("fallback")).isEqualTo(5432);
    JsonObject upsert = named(named(types.get("destinations"), "http").get("target"), "upsert");
    assertThat(named(upsert.get("members"), "method").get("choices").toString()).contains("PATCH");
    JsonObject concurrency = named(types.getJsonObject("host").get("destinations"), "concurrency");
    assertThat(concurrency.getJsonObject("range").getInt("maximum")).isEqualTo(1024);
  }

  @Test
  void everyListedTableCanBePreviewedAndStateIsNotListed() {
    served.rig.db.execute("create view \"Odd. Name\" as select 1 as n");
    admin.run();

    assertThat(admin.get("/sources/warehouse/tables").each("name"))
        .containsExactly("public.\"Odd. Name\"", "public.customers")
        .allSatisfy(
            name ->
                admin
                    .post(
                        "/sources/warehouse/preview",
                        Json.write(Json.object().add("table", name).build()))
                    .is(200));
  }

  @Test
  void aPreviewHasTypesKeysAndRowsAndIsAudited() {
    served.rig.db.execute("alter table customers add unique (plan, email), add primary key (id)");

    JsonObject preview =
        admin.post("/sources/warehouse/preview", "{'table': 'customers'}").is(200).json();

    assertThat(named(preview.get("columns"), "id").getString("type")).isEqualTo("bigint");
    assertThat(preview.get("unique_keys")).hasToString("[[\"id\"],[\"email\",\"plan\"]]");
    assertThat(preview.getJsonArray("rows")).hasSize(20);
    assertThat(admin.get("/audit").each("action")).startsWith("rows.previewed");
  }

  @Test
  void aPreviewExplainsABadQueryAndNeverWrites() {
    String path = "/sources/warehouse/preview";

    assertThat(admin.post(path, "{'query': 'select nope from customers'}").problem(422))
        .contains("nope");
    assertThat(admin.get("/audit").each("action")).startsWith("rows.previewed");
    admin.post(path, "{'query': 'delete from customers returning id'}").problem(422);
    assertThat(admin.post(path, "{'table': 'customers'}").json().getJsonArray("rows")).isNotEmpty();
  }

  @Test
  void aSourceIsTriedWithoutBeingSaved() {
    String path = "/sources/other/draft/check";
    String good = served.edited("/sources/warehouse", Map.of());
    String bad = served.edited("/sources/warehouse", Map.of("database", "missing"));

    assertThat(admin.post(path, good).is(200).json().getBoolean("ok")).isTrue();
    assertThat(admin.post(path, bad).is(200).json().getString("message")).contains("missing");
    assertThat(admin.get("/sources").each("id")).containsExactly("warehouse");
  }

  @Test
  void aMaskInADraftStandsForTheStoredSecretOnlyAtTheSameAddress() {
    signInWith("s3cret-token");
    String path = "/destinations/app/draft/check";

    admin.post(path, served.edited("/destinations/app", Map.of("timeout", "5s"))).is(200);
    String moved = served.edited("/destinations/app", Map.of("base_url", api.url() + "/other"));

    assertThat(admin.post(path, moved).problem(422)).contains("Give the secret again");
    assertThat(api.requests())
        .singleElement()
        .satisfies(
            it -> assertThat(it.headers().getFirst("Authorization")).endsWith("s3cret-token"));
  }

  @Test
  void aDraftIsShownAsYamlWithItsSecretsMasked() {
    String draft =
        "{'type': 'http', 'base_url': '%s', 'auth': {'type': 'bearer', 'token': 's3cret-token'}}";

    assertThat(admin.post("/destinations/crm/draft", draft.formatted(api.url())).is(200).text())
        .contains("destinations:\\n  crm:", "********")
        .doesNotContain("s3cret");
    assertThat(admin.post(PEOPLE, DRAFT.replace("'table'", "'tabel'")).problem(422))
        .contains("connections.people.tabel");
  }

  @Test
  void aDraftsPayloadAndPlanSendAndSaveNothing() {
    assertThat(admin.post(PEOPLE + "/payload", DRAFT).each("body"))
        .hasSize(2)
        .endsWith("[{\"id\":3,\"traits\":{\"plan\":\"free\"},\"origin\":\"dwh\"}]");
    JsonObject plan = admin.post(PEOPLE + "/plan", DRAFT).is(200).json();

    assertThat(plan.getJsonObject("counts").getInt("added")).isEqualTo(30);
    assertThat(api.requests()).isEmpty();
    assertThat(admin.get("/connections").each("id")).containsExactly("customers");
  }

  @Test
  void aNewDraftNeedsDataAccessToItsSource() {
    Client editor = served.token("editor", "'role': 'editor'");

    assertThat(editor.post(PEOPLE + "/test-row", DRAFT).problem(403)).contains("data access");
    assertThat(api.requests()).isEmpty();
  }

  @Test
  void aTestRowIsSentOnceAndTheNextRunStillSendsIt() {
    signInWith("s3cret-token");

    JsonObject tested = testCustomers().is(200).json();

    assertThat(tested.getString("outcome")).isEqualTo("delivered");
    assertThat(api.upsertedIds()).containsExactly(tested.getString("primary_key"));
    assertThat(tested.toString()).contains("/upsert").doesNotContain("s3cret");
    assertThat(admin.run().getJsonObject("counts").getInt("added")).isEqualTo(30);
  }

  @Test
  void aTestRowIsNeverADeleteOrAnUnchangedRow() {
    admin
        .put(
            "/connections/customers",
            served.edited("/connections/customers", Map.of("mode", "mirror")))
        .is(200);
    admin.run();
    served.rig.db.execute("delete from customers where id = 1");
    api.forgetRequests();

    assertThat(testCustomers().problem(409)).contains("no new or changed row");
    assertThat(api.requests()).isEmpty();
  }

  @Test
  void aFailedTestRowIsExplainedWithoutSecretsAndNotRetried() {
    signInWith("s3cret-token");
    api.behave(request -> FakeApi.Answer.of(422, "bad row for s3cret-token"));
    JsonObject rejected = testCustomers().is(200).json();
    api.behave(request -> FakeApi.Answer.of(500, "oops"));
    JsonObject unsure = testCustomers().is(200).json();

    assertThat(rejected.getString("outcome")).isEqualTo("rejected");
    assertThat(rejected.getString("reason")).isEqualTo("bad row for ********");
    assertThat(unsure.getString("outcome")).isEqualTo("unconfirmed");
    assertThat(api.requests())
        .hasSize(2)
        .extracting(it -> it.headers().getFirst("Idempotency-Key"))
        .doesNotHaveDuplicates();
  }

  @Test
  void aDisabledDestinationGetsNoTestRow() {
    admin
        .put("/destinations/app", served.edited("/destinations/app", Map.of("enabled", false)))
        .is(200);

    assertThat(testCustomers().problem(409)).contains("disabled");
    assertThat(api.requests()).isEmpty();
  }

  private Served.Answer testCustomers() {
    return admin.post(
        "/connections/customers/draft/test-row", served.edited("/connections/customers", Map.of()));
  }

  private void signInWith(String token) {
    Map<String, ?> auth = Map.of("auth", Map.of("type", "bearer", "token", token));
    admin.put("/destinations/app", served.edited("/destinations/app", auth)).is(200);
  }

  private static JsonObject named(JsonValue list, String name) {
    return list.asJsonArray().stream()
        .map(JsonValue::asJsonObject)
        .filter(it -> it.getString("name").equals(name))
        .findFirst()
        .orElseThrow();
  }
}
