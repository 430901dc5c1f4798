package io.backhaul.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClassSharingTest {
  @Test
  void afterOneRunCommandsStartFromAnArchiveAndIgnoreADamagedOne() throws IOException {
    try (Rig rig = new Rig().withCustomers(3)) {
      rig.define(Rig.TABLE + Rig.batchesOf(10));
      Path cache = rig.folder.resolve("cache");
      Map<String, String> user = Map.of("XDG_CACHE_HOME", cache.toString());
      assertThat(rig.launch(user, "run", Rig.ID).finish().code()).isZero();
      Rig.Output plain = rig.launch(user, "--version").finish();
      Path archive =
          await()
              .atMost(Duration.ofMinutes(2))
              .until(() -> archive(cache), Optional::isPresent)
              .get();

      Map<String, String> logging =
          Map.of("XDG_CACHE_HOME", cache.toString(), "JAVA_OPTS", "-Xlog:class+load");
      assertThat(rig.launch(logging, "--version").finish().out())
          .contains("io.backhaul.cli.Main source: shared objects file");

      Files.delete(archive);
      Files.writeString(archive, "damaged".repeat(1000));
      assertThat(rig.launch(user, "--version").finish()).isEqualTo(plain);
    }
  }

  private static Optional<Path> archive(Path cache) throws IOException {
    try (Stream<Path> files = Files.list(cache.resolve("backhaul"))) {
      return files.filter(file -> file.toString().endsWith(".jsa")).findAny();
    }
  }
}
