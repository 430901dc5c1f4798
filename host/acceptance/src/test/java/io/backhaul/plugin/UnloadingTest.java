package io.backhaul.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.condition.OS.LINUX;

import io.backhaul.acceptance.Rig;
import io.backhaul.host.Host;
import io.backhaul.run.Status;
import io.backhaul.run.Trigger;
import io.backhaul.spi.source.Session;
import io.backhaul.store.Home;
import io.backhaul.sync.Scope;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

@EnabledOnOs(LINUX)
class UnloadingTest {
  private final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();

  @Test
  void fiftyCyclesOfThePostgresPluginLeakNoThreadFileOrLoader() throws Exception {
    try (Rig rig = new Rig().withCustomers(3)) {
      Home home = Home.open(rig.home());
      Files.copy(SampleJar.bundled("destination-http"), home.plugins().resolve("http.jar"));
      new SampleJar("misnamed")
          .with("Plugin-Class", "sample.Absent")
          .writeTo(home.plugins().resolve("misnamed.jar"));
      try (Host host = Host.open(home, List.of(home.plugins()), Map.of(), rig.clock)) {
        cycle(rig, host, true);
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        for (int i = 1; i < 50; i++) {
          cycle(rig, host, i % 16 == 1);
        }

        await()
            .atMost(Duration.ofSeconds(60))
            .pollInterval(Duration.ofMillis(500))
            .untilAsserted(
                () -> {
                  System.gc();
                  assertThat(loaders).hasSize(50).allMatch(loader -> loader.refersTo(null));
                  assertThat(openJars(home)).as("the HTTP plugin's copy and its lock").hasSize(2);
                  assertThat(home.scratch().toFile().list((dir, name) -> name.contains(".jar")))
                      .hasSize(2);
                  // Pools of the host, the service and this test come and go by a few.
                  assertThat(Thread.getAllStackTraces().keySet())
                      .filteredOn(thread -> !before.contains(thread))
                      .hasSizeLessThan(10)
                      .noneMatch(thread -> thread.getName().matches("(?i).*(postgres|clean).*"));
                });
      }
    }
  }

  private void cycle(Rig rig, Host host, boolean run) throws IOException, SQLException {
    Path jar = host.home().plugins().resolve("postgres.jar");
    Files.copy(SampleJar.bundled("source-postgres"), jar);
    host.plugins().look();
    if (run) {
      host.definitions().apply(rig.file("", Rig.TABLE + Rig.batchesOf(10)), Map.of());
      var reserved = host.runner().reserve(Trigger.of(Rig.ID, "cli", Scope.NORMAL));
      assertThat(host.runner().drive(reserved).status()).isEqualTo(Status.COMPLETED);
    }
    try (Session session = host.definitions().source("warehouse").warehouse().open();
        Statement statement = session.jdbc().createStatement()) {
      // Starts the driver's timer thread.
      statement.setQueryTimeout(60);
      assertThat(statement.executeQuery("select 1").next()).isTrue();
      loaders.add(new WeakReference<>(session.jdbc().getMetaData().getClass().getClassLoader()));
    }
    Files.delete(jar);
    host.plugins().look();
  }

  private static List<String> openJars(Home home) throws IOException {
    String folder = home.path().toRealPath().toString();
    List<String> open = new ArrayList<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      open.add(descriptor.getCanonicalPath());
    }
    return open.stream().filter(it -> it.startsWith(folder) && it.contains(".jar")).toList();
  }
}
