package io.backhaul.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.plugin.SampleJar;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LivePluginsTest {
  private static final ConditionFactory SOON = await().atMost(Duration.ofSeconds(60));

  private final Rig rig = new Rig().withCustomers(3);
  private final Served served = new Served(rig);
  private final Path jar = rig.home().resolve("plugins/inbox.jar");

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void aRunFinishesOnTheVersionItBeganWithAndTheQueuedOneTakesTheNew() throws IOException {
    install();
    assertThat(served.admin.get("/types").text()).contains("\"inbox\"");
    CountDownLatch release = served.stall();
    String running = served.admin.post(Served.RUNS, "").json().getString("id");
    SOON.until(() -> !rig.api.requests().isEmpty());
    String queued = served.admin.post(Served.RUNS, "{'full': true}").json().getString("id");

    Files.write(jar, build(inbox("2.0.0")));
    awaitListed("inbox 2.0.0 started");
    assertThat(copies()).hasSize(2);
    release.countDown();

    assertThat(served.admin.end(running).getString("status")).isEqualTo("completed");
    assertThat(served.admin.end(queued).getString("status")).isEqualTo("completed");
    assertThat(rig.api.requests().stream().map(FakeApi.Request::path))
        .containsExactly("/1.0.0", "/1.0.0", "/1.0.0", "/2.0.0", "/2.0.0", "/2.0.0");
    SOON.until(() -> copies().size() == 1);

    Files.write(jar, build(inbox("1.5.0").withoutDeletes()));
    awaitListed("inbox 1.5.0 started");
    assertThat(served.admin.post(Served.RUNS, "").problem(422))
        .contains("Mode mirror needs", "It supports: upsert, insert, all.");
  }

  @Test
  void theVersionInServiceOutlastsEveryBadJarThatOverwritesIt() throws IOException {
    install();
    byte[] next = build(inbox("2.0.0"));

    Files.write(jar, Arrays.copyOf(next, next.length / 2));
    awaitListed("inbox.jar  failed .*cannot be read as a JAR.*");
    byte[] damaged = next.clone();
    damaged[new String(next, ISO_8859_1).indexOf("Sample$Hello.class") + 80] ^= 0x55;
    Files.write(jar, damaged);
    awaitListed("inbox 2.0.0 failed .*cannot be read as a JAR.*");
    Files.write(jar, build(inbox("3.0.0").constructing("recurse();")));
    awaitListed("inbox 3.0.0 failed .*StackOverflowError.*");
    Files.write(jar, build(inbox("4.0.0").giving("http")));
    awaitListed("inbox 4.0.0 failed .*already gives the type 'http'.*");

    assertThat(served.admin.run().getString("status")).isEqualTo("completed");
    assertThat(rig.api.requests()).extracting(FakeApi.Request::path).containsOnly("/1.0.0");
    Files.write(jar, next);
    awaitListed("inbox 2.0.0 started");
    assertThat(listed()).filteredOn(it -> it.startsWith("inbox")).hasSize(1);
  }

  @Test
  void aConnectionNamesThePluginItLacksAndCarriesOnWhereItWasWhenThatIsBack() throws IOException {
    byte[] plugin = install();
    served.admin.run();
    Files.delete(jar);
    SOON.until(() -> copies().isEmpty());

    String lack = "needs the plugin 'inbox', which is not installed";
    assertThat(served.admin.get("/connections/customers/overview").text()).contains(lack);
    assertThat(served.admin.post(Served.RUNS, "").problem(422)).contains(lack);
    assertThat(rig.cli("run", "customers").err()).contains(lack);

    rig.db.execute("update customers set plan = 'pro' where id = 2");
    rig.api.forgetRequests();
    Files.write(jar, plugin);
    awaitListed("inbox 1.0.0 started");
    served.admin.run();
    assertThat(rig.api.requests()).flatExtracting(FakeApi.Request::ids).containsExactly("2");
  }

  @Test
  void disablingReachesEveryHostOfTheStoreAndIsAudited() {
    rig.define(Rig.TABLE + Rig.batchesOf(10));

    served.admin.post("/plugins/destination-http/disable", "").is(204);

    String lack = "needs the plugin 'destination-http', which is disabled";
    assertThat(served.admin.post(Served.RUNS, "").problem(422)).contains(lack);
    assertThat(rig.cli("run", "customers").err()).contains(lack);
    assertThat(rig.cli("plugins").out()).containsPattern("destination-http .* disabled");
    assertThat(rig.cli("plugins", "enable", "destination-http").code()).isZero();
    awaitListed("destination-http .* started");
    assertThat(served.admin.run().getString("status")).isEqualTo("completed");
    assertThat(served.admin.get("/audit").each("action"))
        .startsWith("plugin.enabled", "plugin.disabled");
    assertThat(served.admin.post("/plugins/absent/disable", "").problem(404)).contains("absent");
    assertThat(served.admin.post("/plugins/http/disable", "").problem(404))
        .contains("a type, of the plugin 'destination-http'");
  }

  @Test
  void aKilledProcessLeavesCopiesOnlyUntilTheNextStartWhichSparesThoseInUse() throws IOException {
    install();
    List<Path> ours = copies();
    Launched other = rig.launch(Map.of(), "serve", "--port", "0");
    SOON.until(() -> copies().size() == 2);
    other.process().destroyForcibly().onExit().join();
    assertThat(copies()).hasSize(2).containsAll(ours);

    rig.cli("plugins");

    SOON.until(() -> copies().equals(ours));
  }

  private SampleJar inbox(String version) {
    return new SampleJar("inbox")
        .with("Plugin-Version", version)
        .writing("return post(\"%s/%s\", batch, http);".formatted(rig.api.url(), version));
  }

  private byte[] build(SampleJar sample) throws IOException {
    Path built = Files.createTempFile(rig.folder, "built", ".jar");
    sample.writeTo(built);
    return Files.readAllBytes(built);
  }

  private byte[] install() throws IOException {
    byte[] plugin = build(inbox("1.0.0"));
    Files.write(jar, plugin);
    awaitListed("inbox 1.0.0 started");
    rig.host().definitions().apply(SampleJar.definitions(rig, "inbox", "mode: mirror"), Map.of());
    return plugin;
  }

  private void awaitListed(String pattern) {
    SOON.untilAsserted(() -> assertThat(listed()).anyMatch(it -> it.matches(pattern)));
  }

  private List<String> listed() {
    return served.admin.get("/plugins").json().getJsonArray("items").stream()
        .map(JsonObject.class::cast)
        .map(
            it ->
                String.join(
                        " ",
                        it.getString("id"),
                        it.getString("version"),
                        it.getString("state"),
                        it.getString("error", ""))
                    .strip())
        .toList();
  }

  private List<Path> copies() throws IOException {
    try (Stream<Path> files = Files.list(rig.home().resolve("tmp"))) {
      return files.filter(it -> it.toString().endsWith(".jar")).toList();
    }
  }
}
