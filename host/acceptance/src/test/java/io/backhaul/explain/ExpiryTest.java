package io.backhaul.explain;

import static io.backhaul.explain.Desk.at;
import static io.backhaul.sql.store.Tables.AUDIT;
import static io.backhaul.sql.store.Tables.EXCHANGE_BLOCK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi.Answer;
import io.backhaul.acceptance.Rig;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.spi.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ExpiryTest {
  private static final String PRIVATE = "quotes-personal-data";

  private final Rig rig = new Rig().withCustomers(20);

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void withFailuresNotRetainedNoErrorTextOrExchangeIsStoredAnywhere() throws IOException {
    rig.define(Rig.TABLE + "failures: {retain: false}\n" + Rig.batchesOf(1));
    rig.api.behave(it -> it.ids().contains("2") ? Answer.of(422, PRIVATE) : Answer.OK);
    Run run = rig.run();
    rig.db.execute("update customers set plan = 'pro'");
    rig.api.behave(it -> Answer.of(503, PRIVATE));
    Run failed = rig.run();

    try (Desk desk = new Desk(rig)) {
      JsonObject errors = desk.get("/runs/%s/errors", run.id());
      assertThat(at(errors, "/items/0/count")).isEqualTo("1");
      assertThat(at(errors, "/withheld/reason")).isEqualTo("setting_off");
      assertThat(at(desk.get("/runs/%s/row?key=2", run.id()), "/notes/exchange"))
          .contains("failures.retain");
    }
    assertThat(failed.status()).isEqualTo(Status.FAILED);
    assertThat(rig.db.rows("select error_reason from _backhaul.sync_outcome")).containsOnly("null");
    assertThat(rig.db.rows("table _backhaul.rej_customers")).isEmpty();
    assertThat(exchangeBlocks()).isZero();
    try (Stream<Path> files = Files.list(rig.home())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(PRIVATE))
            .as(file.toString())
            .isFalse();
      }
    }
  }

  @Test
  void exchangesAndValuesLastAWeekFailuresTheirDaysAndCountsForEver() {
    rig.define(
        Rig.TABLE
            + "sync_log: {enabled: false}\nsnapshots: {keep: 1}\nfailures: {days: 10}\n"
            + Rig.batchesOf(5));
    rig.api.behave(it -> it.ids().contains("2") ? Answer.of(422, PRIVATE) : Answer.OK);
    String run = rig.run().id();
    rig.api.heal();
    rig.run();

    rig.clock.advance(Duration.ofDays(8));
    try (Desk desk = new Desk(rig)) {
      await("the server's own sweep")
          .until(() -> desk.ask("/runs/%s/rows", run).statusCode() == 410);
      JsonObject row = desk.get("/runs/%s/row?key=2", run);
      assertThat(at(row, "/error_reason")).isEqualTo(PRIVATE);
      assertThat(at(row, "/notes/exchange")).isEqualTo("Exchanges are kept for seven days.");
      assertThat(at(row, "/source_row/email")).isEqualTo("user2@example.com");
      assertThat(exchangeBlocks()).isZero();
      assertThat(desk.ask("/runs/%s/export", run).statusCode()).isEqualTo(410);

      rig.clock.advance(Duration.ofDays(3));
      assertThat(rig.run().counts().unchanged()).isEqualTo(20);
      await("the pruning that follows a run, which the server may have executed")
          .until(() -> rig.db.rows("table _backhaul.sync_outcome").isEmpty());

      JsonObject errors = desk.get("/runs/%s/errors", run);
      assertThat(at(errors, "/items/0/count")).isEqualTo("1");
      assertThat(at(errors, "/withheld/reason")).isEqualTo("retention_passed");
      assertThat(errors.toString()).doesNotContain(PRIVATE);
      assertThat(desk.ask("/runs/%s/rows?status=rejected", run).statusCode()).isEqualTo(410);
    }

    assertThat(rig.host().store().sql().fetchCount(AUDIT)).isPositive();
    rig.clock.advance(Duration.ofDays(401));
    rig.run();
    assertThat(rig.host().store().sql().fetchCount(AUDIT)).isZero();
  }

  @Test
  void aReaderWithoutDataAccessGetsCountsAndTheReason() {
    rig.define(Rig.TABLE + Rig.batchesOf(5));
    rig.api.behave(it -> it.ids().contains("2") ? Answer.of(422, PRIVATE) : Answer.OK);

    Breakdown errors = rig.host().explanations().breakdown(rig.run(), false);

    assertThat(errors.total()).isEqualTo(1);
    assertThat(errors.withheld().orElseThrow().reason()).isEqualTo(Withheld.Reason.NO_DATA_ACCESS);
    assertThat(errors.toString()).doesNotContain(PRIVATE);
  }

  @Test
  void oneExportHasAWeeksErrorsEachWithItsRunsOwnFields() {
    rig.api.behave(it -> it.ids().contains("2") ? Answer.of(422, "bad") : Answer.OK);
    rig.define(Rig.TABLE + "mapping: {id: id, plan: plan}\n" + Rig.batchesOf(5));
    rig.run();
    rig.clock.advance(Duration.ofDays(4));
    String older = rig.run().id();
    rig.clock.advance(Duration.ofDays(4));
    rig.define(Rig.TABLE + "mapping: {email: email, id: id}\n" + Rig.batchesOf(5));
    String newer = rig.run().id();

    try (Desk desk = new Desk(rig)) {
      assertThat(desk.ask("/connections/customers/errors/export").body().replace("\"", "").lines())
          .containsExactly(
              "primary_key,operation,status,error_code,error_origin,error_reason,sync_run_id,row.email,row.id,row.plan",
              "2,insert,rejected,422,destination,bad," + newer + ",user2@example.com,2,",
              "2,insert,rejected,422,destination,bad," + older + ",,2,free");
      assertThat(
              Json.parse(desk.ask("/connections/customers/errors/export?format=json").body())
                  .asJsonArray())
          .map(it -> at(it.asJsonObject(), "/sync_run_id"))
          .containsExactly(newer, older);
    }
  }

  private int exchangeBlocks() {
    return rig.host().store().sql().fetchCount(EXCHANGE_BLOCK);
  }
}
