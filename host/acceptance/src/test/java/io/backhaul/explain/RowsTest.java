package io.backhaul.explain;

import static io.backhaul.explain.Desk.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Rig;
import io.backhaul.run.Run;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RowsTest {
  private final Rig rig = new Rig();
  private final Desk desk = new Desk(rig);

  @AfterEach
  void close() throws IOException {
    desk.close();
    rig.close();
  }

  @Test
  void thousandsOfRejectionsReadAsAFewCauses() {
    rig.withCustomers(6_000).define(Rig.TABLE + Rig.batchesOf(1));
    rig.db.execute(
        """
        update customers set plan = (select string_agg(chr(97 + (id / d % 26)::int), '') from unnest('{1,26,676}'::int[]) d);
        insert into customers values (null), (7)""");
    rig.api.behave(
        request -> {
          JsonObject row = request.rows().get(0);
          String trace = "\", \"trace\": \"" + UUID.randomUUID() + "\"}";
          return switch (row.getInt("id") % 10) {
            case 0, 1, 2 ->
                Answer.of(422, "{\"error\": \"" + row.getString("email") + " is not valid" + trace);
            case 3, 4 ->
                Answer.of(
                    422, "{\"error\": \"Unknown plan '" + row.getString("plan") + "'" + trace);
            case 5 ->
                Answer.of(
                    409,
                    "Duplicate of "
                        + new StringBuilder(row.getString("plan")).reverse()
                        + "son, created earlier");
            default -> Answer.OK;
          };
        });

    JsonObject errors = desk.get("/runs/%s/errors", rig.run().id());

    assertThat(errors.getJsonArray("items").getValuesAs(JsonObject.class))
        .map(
            it ->
                String.join(
                    " ",
                    at(it, "/code"),
                    at(it, "/origin"),
                    at(it, "/count"),
                    at(it, "/share").substring(0, 4)))
        .containsExactly("422 destination 3000 0.83", "409 destination 600 0.16");
    assertThat(causes(errors, "/items/0"))
        .containsExactly(
            "1800 {\"error\": \"* is not valid\", \"trace\": \"*\"}",
            "1200 {\"error\": \"Unknown plan '*'\", \"trace\": \"*\"}");
    assertThat(causes(errors, "/items/1")).containsExactly("600 Duplicate of *, created earlier");
    assertThat(at(errors, "/total")).isEqualTo("3600");
    assertThat(causes(errors, "/no_code"))
        .containsExactly(
            "2 * rows have this primary key, so none is sent.", "1 The primary key is NULL.");
  }

  @Test
  void everyRowCanBePagedThroughWithNoCap() {
    rig.withCustomers(5_300).define(Rig.TABLE + Rig.batchesOf(1_000));
    rig.api.behave(request -> Answer.of(405, "no"));
    Run run = rig.run();

    List<String> keys = new ArrayList<>();
    for (String cursor = "0"; !cursor.equals("null"); ) {
      JsonObject page =
          desk.get("/runs/%s/rows?status=rejected&limit=1000&cursor=%s", run.id(), cursor);
      keys.addAll(
          page.getJsonArray("items").getValuesAs((JsonObject it) -> at(it, "/primary_key")));
      cursor = at(page, "/next");
    }

    assertThat(keys).hasSize(5_300).doesNotHaveDuplicates();
  }

  @Test
  void rowsAreFoundByStatusKeyAndCode() {
    rig.withCustomers(6).define(Rig.TABLE + "mode: mirror\n" + Rig.batchesOf(2));
    Run first = rig.run();
    rig.db.execute(
        "update customers set plan = 'pro' where id < 4; delete from customers where id = 4; insert into customers values (5)");
    rig.api.behave(it -> it.ids().contains("2") ? Answer.of(422, "bad") : Answer.OK);
    String run = rig.run().id();

    assertThat(desk.keys("/runs/%s/rows?status=succeeded", run))
        .containsExactlyInAnyOrder("1", "3", "4");
    assertThat(desk.keys("/runs/%s/rows?status=rejected", run)).containsExactly("2");
    assertThat(desk.keys("/runs/%s/rows?status=invalid", run)).containsExactly("5", "5");
    assertThat(desk.keys("/runs/%s/rows?status=unsent", run)).isEmpty();
    assertThat(desk.keys("/runs/%s/rows?code=422", run)).containsExactly("2");
    assertThat(desk.keys("/runs/%s/rows?code=none", run)).containsExactly("5", "5");
    assertThat(desk.keys("/runs/%s/rows?key=6", run)).isEmpty();
    assertThat(desk.keys("/runs/%s/rows?key=%s", run, "1' or '1'='1")).isEmpty();
    assertThat(desk.items("/runs/%s/rows?key=4", run))
        .map(it -> at(it, "/operation") + " " + at(it, "/row/email"))
        .containsExactly("delete user4@example.com");
    assertThat(desk.items("/runs/%s/rows?key=1", first.id()))
        .map(it -> at(it, "/row/plan"))
        .containsExactly("free");
  }

  @Test
  void aRowShowsItsErrorItsExchangesAndTheSourceRowAsItIsNow() {
    rig.withCustomers(4)
        .define(
            "auth: {type: bearer, token: a-secret-token}\n",
            "query: select * from customers order by id\nprimary_key: id\nmapping: {id: id, email: email}\n"
                + Rig.batchesOf(4));
    AtomicInteger requests = new AtomicInteger();
    rig.api.behave(
        request ->
            requests.incrementAndGet() == 1
                ? Answer.of(503, "later")
                : request.ids().contains("3")
                    ? Answer.of(422, "no, " + request.headers().getFirst("Authorization"))
                    : Answer.OK);
    String run = rig.run().id();
    rig.db.execute("update customers set email = 'new@example.com' where id = 3");

    JsonObject bad = desk.get("/runs/%s/row?key=3", run);
    JsonObject good = desk.get("/runs/%s/row?key=1", run);

    assertThat(at(bad, "/error_reason")).isEqualTo("no, Bearer ********");
    assertThat(at(bad, "/row/email")).isEqualTo("user3@example.com");
    assertThat(at(bad, "/source_row"))
        .isEqualTo("{\"id\":3,\"email\":\"new@example.com\",\"plan\":\"free\"}");
    assertThat(at(bad, "/exchange/url")).isEqualTo(rig.api.url() + "/upsert");
    assertThat(at(bad, "/exchange/request/body"))
        .isEqualTo("[{\"id\":3,\"email\":\"user3@example.com\"}]");
    assertThat(at(bad, "/exchange/request/headers/Authorization")).isEqualTo("********");
    assertThat(at(bad, "/exchange/response/body")).isEqualTo("no, Bearer ********");
    assertThat(bad.getJsonArray("earlier_exchanges").getValuesAs(JsonObject.class))
        .map(
            it ->
                at(it, "/rows") + " rows, attempt " + at(it, "/attempt") + ": " + at(it, "/status"))
        .containsExactly(
            "4 rows, attempt 1: 503", "4 rows, attempt 2: 422", "2 rows, attempt 1: 422");
    assertThat(bad.toString()).doesNotContain("a-secret-token");
    assertThat(good.getJsonArray("batch").getValuesAs(JsonString::getString)).containsExactly("2");
    assertThat(desk.ask("/runs/%s/row?key=99", run).statusCode()).isEqualTo(404);
  }

  @Test
  void aRowWithACompositeKeyOrWithNoKeyCanBeOpened() {
    rig.withCustomers(1).define("table: customers\nprimary_key: [id, email]\n" + Rig.batchesOf(5));
    rig.db.execute("insert into customers values (2, null, 'pro')");
    String run = rig.run().id();

    JsonObject keyed = desk.get("/runs/%s/row?key=%s", run, "[\"1\",\"user1@example.com\"]");
    String position = at(desk.items("/runs/%s/rows?status=invalid", run).get(0), "/position");
    JsonObject keyless = desk.get("/runs/%s/row?position=%s", run, position);

    assertThat(at(keyed, "/source_row/plan")).isEqualTo("free");
    assertThat(at(keyless, "/row/plan")).isEqualTo("pro");
    assertThat(at(keyless, "/notes/exchange")).isEqualTo("No request carried this row.");
  }

  @Test
  void aVeryLongErrorIsCutAndSaysSo() {
    rig.withCustomers(1).define(Rig.TABLE + Rig.batchesOf(1));
    rig.api.behave(request -> Answer.of(400, "x".repeat(2_000_000)));

    JsonObject row = desk.get("/runs/%s/row?key=1", rig.run().id());

    assertThat(at(row, "/error_reason"))
        .hasSizeBetween(8_000, 8_100)
        .endsWith("[cut after 8,000 characters]");
    assertThat(at(row, "/exchange/response/cut")).isEqualTo("true");
    assertThat(at(row, "/exchange/response/bytes")).isEqualTo("262144");
  }

  @Test
  void pastTheBudgetForSuccessesAFailureStillKeepsItsBody() {
    rig.withCustomers(30).define("concurrency: 1\n", Rig.TABLE + Rig.batchesOf(1));
    rig.db.execute("update customers set plan = repeat('x', 500000)");
    rig.api.behave(it -> it.ids().contains("30") ? Answer.of(422, "bad") : Answer.OK);
    String run = rig.run().id();

    JsonObject late = desk.get("/runs/%s/row?key=29", run);

    assertThat(at(desk.get("/runs/%s/row?key=1", run), "/exchange/request/body"))
        .contains("user1@");
    assertThat(at(late, "/exchange/request/body")).isEqualTo("null");
    assertThat(at(late, "/exchange/status")).isEqualTo("200");
    assertThat(at(late, "/notes/exchange")).startsWith("The body was not kept");
    assertThat(at(desk.get("/runs/%s/row?key=30", run), "/exchange/request/body"))
        .contains("user30@");
  }

  @Test
  void aKeysHistorySaysWhichFieldsChangedAndWhatTheDestinationSaid() {
    rig.withCustomers(3)
        .define(
            Rig.TABLE + "mode: mirror\nmapping: {id: id, traits.plan: plan}\n" + Rig.batchesOf(5));
    rig.run();
    rig.db.execute("update customers set plan = 'gold' where id = 1");
    rig.api.behave(request -> Answer.of(422, "no gold"));
    rig.run();
    rig.api.heal();
    rig.run();
    rig.db.execute("delete from customers where id = 1");
    rig.run();

    JsonObject firstPage = desk.get("/connections/customers/history?key=1&limit=3");
    List<JsonObject> events =
        new ArrayList<>(firstPage.getJsonArray("items").getValuesAs(JsonObject.class));
    events.addAll(
        desk.items("/connections/customers/history?key=1&cursor=%s", at(firstPage, "/next")));

    assertThat(events)
        .map(
            it ->
                String.join(
                    " ",
                    at(it, "/operation"),
                    at(it, "/status"),
                    at(it, "/error_reason"),
                    at(it, "/changes")))
        .containsExactly(
            "delete succeeded null []",
            "update succeeded null []",
            "update rejected no gold [{\"field\":\"traits.plan\",\"before\":\"free\",\"after\":\"gold\"}]",
            "insert succeeded null null");
  }

  @Test
  void aRunInProgressShowsItsPhaseLiveCountsAndTheTimeLeft() {
    rig.withCustomers(4).define("concurrency: 1\n", Rig.TABLE + Rig.batchesOf(1));
    CountDownLatch release = new CountDownLatch(1);
    rig.api.behave(
        request -> {
          if (request.ids().contains("3")) {
            release.await();
          }
          return request.ids().contains("1") ? Answer.of(422, "bad") : Answer.OK;
        });
    String run = rig.host().runner().trigger(Trigger.of(Rig.ID, "api", Scope.NORMAL)).id();

    JsonObject live =
        await().until(() -> desk.get("/runs/%s", run), it -> at(it, "/counts/unsent").equals("2"));
    assertThat(at(live, "/phases/2/name")).isEqualTo("syncing_to_destination");
    assertThat(live.getInt("seconds_left")).isPositive();
    assertThat(at(desk.get("/runs/%s/errors", run), "/items/0/count")).isEqualTo("1");
    release.countDown();

    JsonObject ended = desk.get("/runs/%s?wait=30", run);
    assertThat(ended.getJsonArray("phases").getValuesAs(JsonObject.class))
        .allMatch(phase -> !phase.isNull("finished_at"))
        .map(phase -> at(phase, "/name"))
        .containsExactly("preparing", "querying_source", "syncing_to_destination", "wrapping_up");
    assertThat(ended.isNull("seconds_left")).isTrue();
  }

  private static List<String> causes(JsonObject errors, String group) {
    return errors
        .getValue(group + "/causes")
        .asJsonArray()
        .getValuesAs((JsonObject it) -> at(it, "/count") + " " + at(it, "/message"));
  }
}
