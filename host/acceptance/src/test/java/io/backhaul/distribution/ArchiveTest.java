package io.backhaul.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@DisabledIfSystemProperty(named = "skipArchive", matches = "true")
class ArchiveTest {
  private static final String NAME = Rig.DISTRIBUTION.getFileName().toString();

  /** Root may write to what is read-only. */
  private static final String AS_ORDINARY_USER =
      "root".equals(System.getProperty("user.name"))
          ? "setpriv --reuid=65534 --regid=65534 --clear-groups "
          : "";

  @TempDir static Path folder;
  private static Path root;

  @BeforeAll
  static void unpack() throws IOException {
    root = folder.resolve("two words").resolve(NAME);
    Path archive = Rig.DISTRIBUTION.getParent().resolveSibling(NAME + ".tar.gz");
    new Shell(folder, Map.of("ARCHIVE", archive.toString()))
        .run(
            """
            mkdir -m 755 'two words' links
            tar -xzf "$ARCHIVE" -C 'two words'
            (cd links && ln -s '../two words'/*/bin/backhaul .)
            chmod -R a-w 'two words'
            chmod 755 .
            """);
  }

  /** This JVM, and those of Java 25 where Linux keeps them. */
  static Stream<String> javaHomes() throws IOException {
    String found =
        new Shell(folder, Map.of())
            .run("grep -ls '^JAVA_VERSION=\"25' /usr/lib/jvm/*/release | head -n 1");
    return Stream.concat(
            Stream.of(System.getProperty("java.home")),
            found.lines().map(release -> Path.of(release).getParent().toString()))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("javaHomes")
  void anOrdinaryUserRunsTheDemoAndASyncThroughALinkToAReadOnlyPathWithSpaces(String java)
      throws IOException {
    try (Rig rig = new Rig().withCustomers(20)) {
      Path user = Files.createTempDirectory(folder, "a user");
      Files.copy(
          rig.file("", "table: customers\nprimary_key: id\n" + Rig.batchesOf(10)),
          user.resolve("sync.yaml"));
      String backhaul = AS_ORDINARY_USER + "../links/backhaul ";

      String output =
          new Shell(user, Map.of("JAVA_HOME", java, "HOME", user.toString(), "BACKHAUL_HOME", ""))
              .run(
                  "chmod -R a+rwX .; %sdemo --once; %srun customers -f sync.yaml"
                      .formatted(backhaul, backhaul));

      assertThat(output).contains("2,994 succeeded", "20 succeeded").doesNotContain("WARN");
      assertThat(rig.api.records).hasSize(20);
      assertThat(user.resolve(".backhaul/store.db")).exists();
    }
  }

  @Test
  void aPreparedFolderStartsFromItsClassesAndAnotherJavaIgnoresThemInSilence() throws IOException {
    String backhaul = Rig.DISTRIBUTION.resolve("bin/backhaul").toString();
    for (String java : javaHomes().toList()) {
      Shell shell = new Shell(folder, Map.of("JAVA_HOME", java, "BACKHAUL", backhaul));
      assertThat(shell.run("\"$BACKHAUL\" --version")).isEqualTo(NAME.replace('-', ' ') + "\n");
    }
    assertThat(
            new Shell(folder, Map.of("JAVA_OPTS", "-Xlog:class+load", "BACKHAUL", backhaul))
                .run("\"$BACKHAUL\" --version"))
        .contains("io.backhaul.cli.Main source: shared objects file");
    assertThat(root.resolve("lib/classes.jsa")).doesNotExist();
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    String offered =
        new Shell(root.getParent().getParent(), Map.of("SCRIPT", root + "/share/backhaul.bash"))
            .run(
                """
                set +e
                . "$SCRIPT"
                offer() {
                  COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
                  _complete_backhaul 2>/dev/null
                  echo "${COMPREPLY[@]}"
                }
                offer backhaul ser
                offer backhaul run --ba
                offer backhaul plugin new d
                """);
    assertThat(offered.lines()).containsExactly("serve", "--baseline", "destination");
  }

  @Test
  void theNoticeNamesEveryLibrary() throws IOException {
    String notice = Files.readString(root.resolve("THIRD-PARTY.txt"));
    List<String> named =
        notice
            .lines()
            .map(line -> line.replaceFirst("^\\S+?:(\\S+):(\\S+)$", "$1-$2.jar"))
            .toList();
    try (Stream<Path> jars = Files.list(root.resolve("lib"))) {
      assertThat(named)
          .containsAll(
              jars.map(it -> it.getFileName().toString())
                  .filter(it -> !it.startsWith("backhaul-"))
                  .toList());
    }
    assertThat(notice).doesNotContain("junit", "wiremock");
  }

  @Test
  void itHoldsWhatTheManualPromises() throws IOException {
    assertThat(root.resolve("LICENSE")).content().contains("Apache License");
    assertThat(root.resolve("bin/backhaul.cmd")).content().startsWith("@echo off\r\n");
    assertThat(root.resolve("deploy/Dockerfile")).isNotEmptyFile();
    String version = NAME.substring("backhaul-".length());
    for (String part : List.of("backhaul-spi", "backhaul-testkit")) {
      for (String end : List.of(".jar", "-sources.jar", ".pom")) {
        Path file = Path.of("kit/io/backhaul", part, version, part + "-" + version + end);
        assertThat(root.resolve(file)).isNotEmptyFile();
      }
    }
    try (Rig rig = new Rig()) {
      assertThat(root.resolve("share/backhaul.schema.json"))
          .hasContent(rig.launch(Map.of(), "schema").finish().out());
    }
  }
}
