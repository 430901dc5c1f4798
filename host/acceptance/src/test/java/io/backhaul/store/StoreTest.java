package io.backhaul.store;

import static io.backhaul.sql.store.DefaultSchema.DEFAULT_SCHEMA;
import static io.backhaul.sql.store.Tables.DESTINATION_PACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.access.Caller;
import io.backhaul.run.Exchanges;
import io.backhaul.run.Run;
import io.backhaul.run.Runs;
import io.backhaul.run.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
  private final Rig rig = new Rig().withCustomers(3);

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writersThatOpenAtOnceMigrateOnceAndLoseNoUpdate(boolean postgres) {
    choose(postgres);
    Runnable writer =
        () -> {
          try (Store store = open()) {
            IntStream.range(0, 25).forEach(unused -> store.write(StoreTest::increment));
          }
        };

    Stream.generate(() -> CompletableFuture.runAsync(writer, work -> new Thread(work).start()))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(rig.host().store().write(StoreTest::increment)).isEqualTo(101);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunIsKeptExplainedAndExpired(boolean postgres) {
    choose(postgres);
    rig.define(Rig.TABLE + Rig.batchesOf(1) + "schedule: {every: 1h}");
    rig.api.behave(request -> FakeApi.Answer.of(request.ids().contains("2") ? 422 : 200, "no\0pe"));
    var host = rig.host();

    Run run = rig.run();
    host.audit().record(Caller.commandLine(), "rows.viewed", run.id(), "");

    assertThat(run.status()).isEqualTo(Status.COMPLETED_WITH_ERRORS);
    assertThat(host.runs().list(Runs.Filter.of(Optional.empty()), 9)).containsExactly(run);
    assertThat(host.audit().list(Optional.empty(), 1).get(0).target()).isEqualTo(run.id());
    var exchanges = new Exchanges(host.store(), rig.clock, run.id());
    assertThat(IntStream.range(0, 4).mapToObj(exchanges::carrying).flatMap(List::stream))
        .isNotEmpty();
    for (var table : DEFAULT_SCHEMA.getTables()) {
      assertThat(host.store().sql().fetch(table)).hasSize(host.store().sql().fetchCount(table));
    }
    rig.clock.advance(Duration.ofDays(40));
    host.housekeeping().sweep();
    assertThat(IntStream.range(0, 4).mapToObj(exchanges::carrying).flatMap(List::stream)).isEmpty();
  }

  @Test
  void aHostThatStallsInAWriteLosesItsTurnAndCommitsNothing() {
    rig.onPostgres();
    try (Store stalled = open();
        Store healthy = open()) {
      long[] written = {0};

      assertThatThrownBy(
              () ->
                  stalled.write(
                      sql -> {
                        increment(sql);
                        written[0] = healthy.write(StoreTest::increment);
                        return increment(sql);
                      }))
          .hasMessageStartingWith("Cannot reach the store postgres://127.0.0.1");

      assertThat(written[0]).isEqualTo(1);
      assertThat(stalled.write(StoreTest::increment)).isEqualTo(2);
    }
  }

  @Test
  void aWorkerWithAThrowawayHomeRecordsItsRunInTheSharedStore() {
    rig.onPostgres();
    String file = rig.file("", Rig.TABLE + Rig.batchesOf(10)).toString();
    var home = rig.folder.resolve("throwaway");

    var output = rig.cli("--home", home.toString(), "run", "-f", file, Rig.ID, "--json");

    assertThat(rig.host().runs().get(output.lastLine().getString("id")).passed()).isTrue();
    assertThat(home).isDirectoryNotContaining("glob:**/{store.db,secret.key}");
  }

  @Test
  void aMissingOrWrongKeyAndABadUrlAreExplainedWithoutThePassword() {
    rig.onPostgres().host().store();
    String url = rig.storeEnvironment().get(StoreUrl.VARIABLE).replace("@", ":hunter2@");

    refused(url, "", 2, "needs BACKHAUL_SECRET_KEY");
    refused(url, "x".repeat(32), 2, "is not the key of the store");
    refused(url.replace("postgres://", "mysql://"), "x".repeat(32), 2, "Expected the store's URL");
    refused(url + "_missing", "x".repeat(32), 1, "does not exist");
  }

  private void refused(String url, String key, int code, String message) {
    Map<String, String> environment = new HashMap<>(Map.of(StoreUrl.VARIABLE, url));
    environment.put(SecretKey.VARIABLE, key);
    var output = rig.cli(environment, "runs");
    assertThat(output.err()).contains(message).doesNotContain("hunter2");
    assertThat(output.code()).isEqualTo(code);
  }

  private void choose(boolean postgres) {
    if (postgres) {
      rig.onPostgres();
    }
  }

  private Store open() {
    return Store.open(Home.open(rig.home()), rig.storeEnvironment());
  }

  private static long increment(DSLContext sql) {
    var counter = DESTINATION_PACE;
    long next = 1 + sql.selectFrom(counter).fetchOptional(counter.NEXT_AT).orElse(0L);
    sql.deleteFrom(counter).execute();
    sql.insertInto(counter).values("counter", next).execute();
    return next;
  }
}
