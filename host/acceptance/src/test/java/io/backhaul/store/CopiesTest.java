package io.backhaul.store;

import static io.backhaul.sql.store.DefaultSchema.DEFAULT_SCHEMA;
import static io.backhaul.sql.store.Tables.SECRET_KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.backhaul.acceptance.Rig;
import io.backhaul.testkit.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

@DisabledIfSystemProperty(named = "backhaul.store", matches = "postgres")
class CopiesTest {
  private final Rig rig = new Rig().withCustomers(3);
  private String run;
  private String key;

  @BeforeEach
  void sync() throws IOException {
    rig.define("rate_limit: 100/s\n", Rig.TABLE + Rig.batchesOf(2) + "schedule: {every: 1h}");
    rig.host().accounts().createFirstToken();
    run = rig.run().id();
    key = Files.readString(rig.home().resolve("secret.key")).strip();
  }

  @AfterEach
  void close() throws IOException {
    rig.close();
  }

  @Test
  void aMoveCopiesEveryRowToAnEmptyDatabaseAndNamesTheKeyWithoutShowingIt() {
    rig.closeHost();
    try (TestDatabase target = new TestDatabase()) {
      var moved = rig.cli("store", "move", Rig.url(target));
      var again = rig.cli("store", "move", Rig.url(target));

      assertThat(moved.out()).as(moved.err()).contains("secret.key").doesNotContain(key);
      assertThat(again.err()).contains("in use already");
      Map<String, String> shared = shared(Rig.url(target));
      try (Store copy = Store.open(Home.open(rig.home()), shared)) {
        for (var table : DEFAULT_SCHEMA.getTables()) {
          if (!table.equals(SECRET_KEY)) {
            assertThat(copy.sql().fetch(table).formatJSON())
                .isEqualTo(rig.host().store().sql().fetch(table).formatJSON());
          }
        }
      }
      carriesOn(shared);
    }
  }

  @Test
  void aBackupOfAStoreInUseIsRestoredInANewHomeAndResendsNothingSyncedSince() throws IOException {
    Path backup = rig.folder.resolve("it's a backup.db");
    assertThat(rig.cli("store", "backup", backup.toString()).out()).contains("Wrote");
    assertThat(rig.cli("store", "backup", backup.toString()).err()).contains("exists already");
    rig.db.execute("update customers set plan = 'trial'");
    rig.run();

    Path home = Files.createDirectory(rig.folder.resolve("restored"));
    Files.copy(backup, home.resolve("store.db"));
    Files.copy(rig.home().resolve("secret.key"), home.resolve("secret.key"));

    carriesOn(Map.of("BACKHAUL_HOME", home.toString()));
  }

  /** pg_dump refuses a later server than itself, so this starts one from the same package. */
  @Test
  void aDumpOfAPostgresStoreIsRestoredInANewDatabase() throws Exception {
    assumeFalse(shell("command -v pg_virtualenv || true").isBlank(), "Needs Debian's postgresql");
    String announce = "echo postgres://$PGUSER:$PGPASSWORD@127.0.0.1:$PGPORT/; cat";
    ProcessBuilder builder = new ProcessBuilder("pg_virtualenv", "-t", "sh", "-c", announce);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      builder.environment().put("PGPORT", Integer.toString(free.getLocalPort()));
    }
    Process server = builder.start();
    try (var untilClosed = server.getOutputStream()) {
      String url =
          server
              .inputReader(UTF_8)
              .lines()
              .filter(it -> it.startsWith("postgres:"))
              .findFirst()
              .get();
      assertThat(rig.cli("store", "move", url + "postgres").code()).isZero();

      shell(
          """
          pg_dump --format=custom --schema=backhaul --file=store.dump %1$spostgres
          createdb --maintenance-db=%1$spostgres restored
          pg_restore --no-owner --single-transaction --dbname=%1$srestored store.dump"""
              .formatted(url));

      carriesOn(shared(url + "restored"));
    } finally {
      server.waitFor();
    }
  }

  private void carriesOn(Map<String, String> environment) {
    assertThat(rig.cli(environment, "runs").out()).contains(run);
    rig.db.execute("update customers set plan = 'paid' where id = 2");
    rig.api.forgetRequests();

    var output = rig.cli(environment, "run", Rig.ID);

    assertThat(output.code()).as(output.err()).isZero();
    assertThat(rig.api.upsertedIds()).containsExactly("2");
  }

  private Map<String, String> shared(String url) {
    return Map.of(StoreUrl.VARIABLE, url, SecretKey.VARIABLE, key);
  }

  private String shell(String script) throws Exception {
    Process shell =
        new ProcessBuilder("sh", "-ec", script)
            .directory(rig.folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
    return output;
  }
}
