package io.backhaul.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.backhaul.acceptance.FakeApi;
import io.backhaul.acceptance.Rig;
import io.backhaul.run.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthorTest {
  private static final Rig RIG = new Rig();

  @AfterAll
  static void close() throws IOException {
    RIG.close();
  }

  @Test
  void aNewProjectPassesTheSuiteAndSyncsOnceDroppedIntoARunningHost() throws IOException {
    assertThat(RIG.host().plugins().destinationType("acme-crm")).isEmpty();
    Path work = Files.createDirectory(RIG.folder.resolve("my work"));
    Shell shell = new Shell(work, Map.of("DISTRIBUTION", Rig.DISTRIBUTION.toString()));

    String built =
        shell.run(
            "\"$DISTRIBUTION/bin/backhaul\" plugin new destination acme-crm; cd acme-crm; mvn -B -ntp package");

    assertThat(built).containsPattern("Tests run: \\d\\d+, Failures: 0, Errors: 0, Skipped: 2\\b");
    Path project = work.resolve("acme-crm");
    assertThat(
            Files.readAllLines(
                project.resolve("src/main/java/com/example/acme_crm/AcmeCrmPlugin.java")))
        .hasSizeLessThan(60);
    Path jar = project.resolve("target/acme-crm-destination-1.0.0.jar");
    assertThat(jar.getParent())
        .isDirectoryNotContaining(it -> it.toString().endsWith(".jar") && !it.equals(jar));
    Files.copy(jar, RIG.home().resolve("plugins").resolve(jar.getFileName()));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> RIG.host().plugins().destinationType("acme-crm").isPresent());

    RIG.withCustomers(600);
    String yaml =
        """
        sources:
          warehouse: {type: postgres, url: '%s'}
        destinations:
          app: {type: acme-crm, url: '%s', token: t0ken}
        connections:
          customers: {source: warehouse, table: customers, primary_key: id, destination: app,
                      mode: mirror, target: {collection: people}}
        """
            .formatted(Rig.url(RIG.db), RIG.api.url());
    RIG.host().definitions().apply(Files.writeString(work.resolve("sync.yaml"), yaml), Map.of());
    assertThat(RIG.run().status()).isEqualTo(Status.COMPLETED);
    RIG.db.execute("delete from customers where id = 7");
    assertThat(RIG.run().status()).isEqualTo(Status.COMPLETED);

    assertThat(RIG.api.records).hasSize(599).doesNotContainKey("7");
    assertThat(RIG.api.requests())
        .allMatch(it -> "Bearer t0ken".equals(it.headers().getFirst("Authorization")))
        .extracting(FakeApi.Request::path)
        .containsExactly("/people/delete");
    assertThat(RIG.cli("schema").out()).contains("\"acme-crm\"", "\"collection\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Acme", "9lives", "a b", "a--b", "acme-", "../up", ""})
  void aBadNameIsExplainedAndWritesNothing(String name) throws IOException {
    Path parent = Files.createTempDirectory(RIG.folder, "projects");
    Rig.Output output = RIG.cli("plugin", "new", "destination", name, "--in", parent.toString());
    assertThat(output.code()).isEqualTo(2);
    assertThat(output.err()).hasLineCount(1).contains("lower-case letters");
    assertThat(parent).isEmptyDirectory();
  }

  @Test
  void anExistingFolderIsLeftAlone() throws IOException {
    Path taken = Files.createDirectory(RIG.folder.resolve("taken"));
    Rig.Output output =
        RIG.cli("plugin", "new", "destination", "taken", "--in", RIG.folder.toString());
    assertThat(output.code()).isEqualTo(2);
    assertThat(output.err()).hasLineCount(1).contains(taken + " exists already");
    assertThat(taken).isEmptyDirectory();
  }
}
