package io.backhaul.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.Rig;
import io.backhaul.run.Run;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.sync.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One host, which outlasts all these faults. System properties tell the plugin what to do. */
class FaultyPluginsTest {
  private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));
  private static final String WRITE =
      """
      if (run.runId().equals(System.getProperty("sample.patient"))) {
        for (int i = 0; i < 30; i++) { Thread.sleep(200); run.recall("job"); }
        return new Outcomes.All(Outcome.DELIVERED);
      }
      hangWhile("sample.write");
      switch (System.getProperty("sample.fault", "")) {
        case "exception": throw new IllegalStateException("boom");
        case "checked": throw new java.io.IOException("disk");
        case "overflow": recurse();
        case "unlinked": org.jooq.impl.DSL.one();
        case "null": return null;
        case "empty": return new Outcomes.All(null);
        case "foreign":
          Change other = (Change) java.lang.reflect.Proxy.newProxyInstance(
              getClass().getClassLoader(), new Class<?>[] {Change.class}, (p, m, a) -> 1);
          return new Outcomes.Each(new IdentityHashMap<>(Collections.singletonMap(other, Outcome.DELIVERED)));
        case "negative":
          return new Outcomes.All(new Outcome.Deferred("429", "busy", java.time.Duration.ofSeconds(-1)));
        default: return post("%s/upsert", batch, http);
      }""";

  /** Keeps giving signs of life, so that only the end of its grace can stop it. */
  private static final String FINISH =
      """
      public void finish(Http http, RunContext run) {
        while (run.runId().equals(System.getProperty("sample.endless"))) {
          run.recall("job");
          try { Thread.sleep(20); } catch (InterruptedException ignored) {}
        }
      }
      """;

  /** The PostgreSQL source, with a hook before each call. */
  private static final String SOURCE =
      """
      @org.pf4j.Extension
      public static class Shaky implements io.backhaul.spi.source.SourceType {
        final io.backhaul.spi.source.SourceType real = (io.backhaul.spi.source.SourceType)
            Class.forName("io.backhaul.plugins.postgres.PostgresSourceType").getConstructor().newInstance();
        public Shaky() throws Exception {}
        public String name() { return "shaky"; }
        public List<Setting> settings() { return real.settings(); }
        public io.backhaul.spi.source.Source configure(Settings settings) {
          return (io.backhaul.spi.source.Source) hooked(real.configure(settings));
        }
        static Object hooked(Object it) {
          if (it instanceof Optional<?> optional) return optional.map(Shaky::hooked);
          for (Class<?> type : List.of(io.backhaul.spi.source.Source.class,
              io.backhaul.spi.source.Lease.class, io.backhaul.spi.source.Session.class)) {
            if (type.isInstance(it)) return java.lang.reflect.Proxy.newProxyInstance(
                Shaky.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                  hangWhile("sample." + method.getName());
                  if (method.getName().equals(System.getProperty("sample.fault"))) recurse();
                  try { return hooked(method.invoke(it, arguments)); }
                  catch (java.lang.reflect.InvocationTargetException e) { throw e.getCause(); }
                });
          }
          return it;
        }
      }""";

  private static Rig rig;

  @BeforeAll
  static void install() throws IOException {
    rig = new Rig().withCustomers(3);
    rig.variables.put("BACKHAUL_PLUGIN_TIMEOUT", "5");
    Path folder = Files.createDirectories(rig.home().resolve("plugins"));
    new SampleJar("shaky")
        .writing(WRITE.formatted(rig.api.url()))
        .declaring(FINISH + SOURCE)
        .including(SampleJar.bundled("source-postgres"))
        .writeTo(folder.resolve("shaky.jar"));
    System.setProperty("stuck.start", "true");
    new SampleJar("stuck")
        .constructing("hangWhile(\"stuck.start\");")
        .writeTo(folder.resolve("a-stuck.jar"));
    Path file = SampleJar.definitions(rig, "shaky", "");
    String others =
        """
          patient: {source: warehouse, destination: other, query: select 1 as id, primary_key: id}
          endless: {source: warehouse, destination: other, query: select 1 as id limit 0, primary_key: id}
          slow: {source: warehouse, destination: other, primary_key: id,
            query: "select 1 as id from pg_sleep(6)"}
        """;
    Files.writeString(
        file,
        Files.readString(file)
                .replace("postgres,", "shaky,")
                .replace("destinations:\n", "destinations:\n  other: {type: shaky}\n")
            + others);
    rig.host().definitions().apply(file, Map.of());
  }

  @AfterAll
  static void close() throws IOException {
    System.clearProperty("stuck.start");
    rig.close();
  }

  @BeforeEach
  void changeEveryRow() {
    rig.db.execute("update customers set plan = md5(plan)");
  }

  @AfterEach
  void heal() {
    System.getProperties().keySet().removeIf(key -> key.toString().startsWith("sample."));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fault | exception | failed in write at Sample.java
          fault | checked   | IOException: disk
          fault | overflow  | StackOverflowError
          fault | unlinked  | NoClassDefFoundError: org/jooq/impl/DSL
          fault | null      | answered write with null
          fault | empty     | null for an outcome
          fault | foreign   | a change that was not in the batch
          fault | negative  | delay is negative
          batch | 0         | answered batchRows with 0
          fault | read      | failed in read
          """)
  void aPluginThatThrowsOrReportsNonsenseFailsTheRunAndItsRowsStayOwed(
      String property, String value, String message) {
    System.setProperty("sample." + property, value);

    Run run = rig.run();

    assertThat(run.status()).isEqualTo(Status.FAILED);
    assertThat(run.error().orElseThrow()).contains("Plugin shaky 1.0.0", message);
    assertOwed();
  }

  @Test
  void aHungWriteFailsItsRunWhileALongWriteASilentStatementAndAnEndlessFinishDoNot() {
    Run endless = reserve("endless");
    System.setProperty("sample.endless", endless.id());
    Run patient = reserve("patient");
    System.setProperty("sample.patient", patient.id());
    System.setProperty("sample.write", "true");
    List<CompletableFuture<Run>> others =
        Stream.of(endless, patient, reserve("slow")).map(rig::driveInBackground).toList();

    Run run = rig.driveInBackground(reserve(Rig.ID)).join();
    System.clearProperty("sample.write");

    assertThat(run.error().orElseThrow()).contains("Plugin shaky 1.0.0 hung in write");
    SOON.until(() -> others.stream().allMatch(CompletableFuture::isDone));
    assertThat(others).extracting(it -> it.join().status()).containsOnly(Status.COMPLETED);
    assertOwed();
  }

  @ParameterizedTest
  @CsvSource({"write", "begin"})
  void aRunIsCanceledThoughItsPluginIgnoresThat(String method) {
    System.setProperty("sample." + method, "true");
    Run reserved = reserve(Rig.ID);
    CompletableFuture<Run> run = rig.driveInBackground(reserved);
    SOON.until(() -> Boolean.getBoolean("sample." + method + ".reached"));

    rig.host().runner().cancel(reserved.id());

    SOON.until(run::isDone);
    assertThat(run.join().status()).isEqualTo(Status.CANCELED);
    assertOwed();
  }

  @Test
  void aRunThatIsStillConnectingIsNoLongerQueued() {
    System.setProperty("sample.open", "true");
    Run reserved = reserve(Rig.ID);
    CompletableFuture<Run> run = rig.driveInBackground(reserved);
    SOON.until(() -> Boolean.getBoolean("sample.open.reached"));

    Run connecting = rig.host().runs().get(reserved.id());
    heal();

    assertThat(connecting.startedAt()).isPresent();
    assertThat(connecting.status()).isEqualTo(Status.QUERYING);
    assertThat(run.join().status()).isEqualTo(Status.COMPLETED);
  }

  @Test
  void aJarThatHangsOnStartIsListedAndHoldsUpNoLaterDrop() throws IOException {
    Plugins plugins = rig.host().plugins();
    new SampleJar("later").writeTo(rig.home().resolve("plugins/later.jar"));

    SOON.until(() -> plugins.destinationType("later").isPresent());

    assertThat(plugins.settled())
        .filteredOn(it -> it.id().equals("stuck"))
        .singleElement()
        .satisfies(it -> assertThat(it.error().orElseThrow()).contains("a-stuck.jar: It hangs"));
  }

  private static Run reserve(String connection) {
    return rig.host().runner().reserve(Trigger.of(connection, "cli", Scope.NORMAL));
  }

  private void assertOwed() {
    heal();
    assertThat(rig.run().status()).isEqualTo(Status.COMPLETED);
    String plan = rig.db.rows("select plan from customers").get(0);
    assertThat(rig.api.records.values())
        .hasSize(3)
        .allMatch(record -> record.getString("plan").equals(plan));
  }
}
