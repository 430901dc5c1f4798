package io.backhaul.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.api.Served.Answer;
import io.backhaul.api.Served.Client;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DefinitionsApiTest {
  private static final String CUSTOMERS = "/connections/customers";

  private final Served served = new Served().withCustomers(3);
  private final Client admin = served.admin;

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void aDefinitionIsStoredAsGivenWithNoVariableExpanded() {
    String body =
        "{'type': 'http', 'base_url': '%s', 'headers': {'X-Team': '${HOME}'}}"
            .formatted(served.rig.api.url());

    Answer created = admin.put("/destinations/other", body).is(201);

    assertThat(created.text()).contains("${HOME}");
    assertThat(admin.put("/destinations/other", created.text()).is(200).text())
        .isEqualTo(created.text());
    assertThat(admin.put("/destinations/third", created.text()).problem(400)).contains("id");
    assertThat(admin.get("/destinations").each("id")).containsExactly("app", "other");
    admin.delete("/destinations/other").is(204);
    admin.get("/destinations/other").problem(404);
    assertThat(admin.delete("/destinations/app").problem(422)).contains("customers");
  }

  @Test
  void everyMistakeIsListedWithItsKey() {
    Answer refused =
        admin.put(CUSTOMERS, served.edited(CUSTOMERS, Map.of("mode", "mirrror", "tabel", "x")));

    refused.problem(422);
    assertThat(
            refused.json().getJsonArray("problems").stream()
                .map(it -> it.asJsonObject().getString("key")))
        .contains("connections.customers.mode", "connections.customers.tabel");
  }

  @Test
  void yamlIsAFileThatApplyAcceptsAndHoldsOnlyTheKindAskedFor() throws IOException {
    admin.put("/sources/customers", served.edited("/sources/warehouse", Map.of())).is(201);

    for (String path : List.of(CUSTOMERS, "/connections")) {
      String yaml = admin.get(path + "?format=yaml").is(200).text();
      Path file = Files.writeString(served.rig.folder.resolve("got.yaml"), yaml);
      assertThat(served.rig.cli("apply", file.toString()).out().strip())
          .isEqualTo("connection customers unchanged");
    }
  }

  @Test
  void planAndCheckSendNoRow() {
    JsonObject plan = admin.post(CUSTOMERS + "/plan", "").is(200).json();
    JsonObject passed = admin.post(CUSTOMERS + "/check", "").is(200).json();
    served.rig.db.execute("drop table customers");
    Answer failed = admin.post(CUSTOMERS + "/check", "").is(200);

    assertThat(plan.getJsonObject("counts").getInt("added")).isEqualTo(3);
    assertThat(passed.getBoolean("ok")).isTrue();
    assertThat(passed.getJsonArray("findings")).hasSize(3);
    assertThat(failed.json().getBoolean("ok")).isFalse();
    assertThat(admin.post("/sources/warehouse/check", "").json().getJsonArray("findings"))
        .hasSize(1);
    admin.post("/sources/app/check", "").problem(404);
    assertThat(served.rig.api.records).isEmpty();
  }

  @Test
  void resetAndDeleteForgetTheState() {
    admin.run();
    admin.post(CUSTOMERS + "/reset", "").is(200);
    assertThat(admin.run().getJsonObject("counts").getInt("added")).isEqualTo(3);

    String definition = served.edited(CUSTOMERS, Map.of());
    assertThat(admin.delete(CUSTOMERS).is(200).json().isNull("note")).isTrue();
    admin.put(CUSTOMERS, definition).is(201);
    assertThat(admin.run().getJsonObject("counts").getInt("added")).isEqualTo(3);
  }

  @Test
  void theAuditTrailTellsWhoChangedWhatAndWhoExported() {
    Client editor = served.token("ci", "'role': 'editor', 'sources': ['warehouse']");
    editor.put(CUSTOMERS, served.edited(CUSTOMERS, Map.of("mode", "insert"))).is(200);
    editor.put(CUSTOMERS, served.edited(CUSTOMERS, Map.of())).is(200);
    String run = editor.run().getString("id");
    editor.get("/runs/" + run + "/export").is(200);
    served.rig.cli("export", run);
    editor.delete(CUSTOMERS).is(200);
    served.rig.cli("delete", "destination", "app");
    String os = "os:" + System.getProperty("user.name");

    List<String> trail = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonObject page =
          admin.get("/audit?limit=4" + (cursor.isEmpty() ? "" : "&cursor=" + cursor)).json();
      for (JsonObject entry : page.getJsonArray("items").getValuesAs(JsonObject.class)) {
        trail.add(
            0,
            Stream.of("actor", "action", "target")
                .map(entry::getString)
                .collect(Collectors.joining(" ")));
      }
      cursor = page.getString("next", null);
    }

    assertThat(trail)
        .containsExactly(
            os + " source.created warehouse",
            os + " destination.created app",
            os + " connection.created customers",
            "token:BACKHAUL_ADMIN_TOKEN token.created ci",
            "token:ci connection.updated customers",
            "token:ci rows.exported " + run,
            os + " rows.exported " + run,
            "token:ci connection.deleted customers",
            os + " destination.deleted app");
    assertThat(served.rig.cli("audit").out())
        .containsPattern("connection.updated +customers +mode\n");
  }
}
