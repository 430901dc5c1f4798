package io.backhaul.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.backhaul.access.Audit;
import io.backhaul.spi.Json;
import io.backhaul.spi.Settings;
import io.backhaul.spi.Spi;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.source.Lease;
import io.backhaul.spi.source.Session;
import io.backhaul.spi.source.Source;
import io.backhaul.spi.source.SourceType;
import io.backhaul.store.Home;
import io.backhaul.store.Store;
import io.backhaul.testkit.TestDatabase;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class PluginsTest {
  private static final Path BUNDLED =
      Path.of(System.getProperty("backhaul.distribution"), "plugins");

  @TempDir static Path shared;
  private static Home home;
  private static Store store;

  @TempDir Path folder;

  @BeforeAll
  static void openStore() {
    home = Home.open(shared);
    store = Store.open(home);
  }

  @AfterAll
  static void closeStore() {
    store.close();
  }

  @Test
  void aBundledJarIsNotOpenedUntilOneOfItsTypesIsWanted() throws IOException {
    Path marker = folder.resolve("started");
    new SampleJar("wanted").writeTo(folder.resolve("wanted.jar"));
    new SampleJar("idle")
        .constructing("new java.io.File(\"%s\").mkdir();".formatted(marker))
        .writeTo(folder.resolve("idle.jar"));

    try (Plugins plugins = open(List.of(folder))) {
      assertThat(plugins.destinationType("Wanted")).isPresent();
      assertThat(marker).doesNotExist();
      assertThat(home.scratch()).isEmptyDirectory();
      assertThat(plugins.destinationType("idle")).isPresent();
      assertThat(marker).exists();
    }
  }

  @Test
  void theBundledPluginsStartAndAMissingFolderIsNoError() {
    try (Plugins plugins = load(List.of(BUNDLED, folder.resolve("absent")))) {
      assertThat(plugins.list()).extracting(PluginInfo::state).containsOnly("started");
      assertThat(plugins.sourceTypes()).extracting(SourceType::name).contains("postgres");
      assertThat(plugins.destinationTypes()).extracting(DestinationType::name).contains("http");
    }
  }

  @Test
  void thePostgresPluginConnectsWithItsOwnDriverThoughTheHostHasOne() throws SQLException {
    try (TestDatabase database = new TestDatabase();
        Connection hosts = database.connect();
        Plugins plugins = load(List.of(BUNDLED))) {
      SourceType type = plugins.sourceType("postgres").orElseThrow();
      String url =
          "postgres://postgres@127.0.0.1:%s/%s".formatted(database.port(), database.name());
      Source source =
          type.configure(new Settings(type.settings(), Json.object().add("url", url).build()));

      try (Lease lease = source.tryLease("plugins").orElseThrow();
          Session session = lease.open()) {
        assertThat(session.jdbc().isValid(5)).isTrue();
        Class<?> driver = session.jdbc().getMetaData().getClass();
        assertThat(driver.getName()).isEqualTo(hosts.getMetaData().getClass().getName());
        assertThat(driver).isNotSameAs(hosts.getMetaData().getClass());
        assertThat(List.of(source, source.dialect(), lease, session))
            .allMatch(object -> Proxy.isProxyClass(object.getClass()));
        assertThatThrownBy(() -> session.analyze("absent")).isInstanceOf(SQLException.class);
      }
    }
  }

  @Test
  void aPluginSeesTheSharedPackagesAndNothingElseOfTheHost() throws IOException {
    new SampleJar("curious")
        .answering(
            """
            return java.util.stream.Stream.of("java.sql.Driver", "jakarta.json.JsonValue", "org.slf4j.Logger",
                    "org.postgresql.Driver", "io.backhaul.plugin.Plugins", "org.jooq.DSLContext")
                .filter(Sample::sees).toList()
                + " " + getClass().getResource("/META-INF/services/java.sql.Driver")
                + " " + jakarta.json.Json.createValue(1);""")
        .writeTo(folder.resolve("curious.jar"));

    try (Plugins plugins = load(List.of(folder))) {
      assertThat(write(plugins, "curious"))
          .isEqualTo("[java.sql.Driver, jakarta.json.JsonValue, org.slf4j.Logger] null 1");
    }
  }

  @Test
  void aPluginThatBundlesSharedClassesRunsOnTheHostsCopies() throws IOException {
    new SampleJar("fat")
        .bundling(Logger.class, LoggerFactory.class, DestinationType.class, Outcomes.Refused.class)
        .answering(
            "org.slf4j.LoggerFactory.getLogger(\"fat\"); return \"\" + org.slf4j.Logger.class.getClassLoader();")
        .writeTo(folder.resolve("fat.jar"));

    try (Plugins plugins = load(List.of(folder))) {
      assertThat(write(plugins, "fat")).isEqualTo(Logger.class.getClassLoader().toString());
    }
  }

  @Test
  void aPluginFindsItsOwnServicesOnAPooledThread() throws Exception {
    new SampleJar("polite")
        .holding("META-INF/services/sample.Sample$Greeting", "sample.Sample$Hello")
        .constructing("answer();")
        .answering("return ServiceLoader.load(Greeting.class).findFirst().orElseThrow().text();")
        .writeTo(folder.resolve("polite.jar"));
    ExecutorService pool = Executors.newSingleThreadExecutor();

    try (Plugins plugins = load(List.of(folder))) {
      assertThat(pool.submit(() -> write(plugins, "polite")).get()).isEqualTo("hello");
      assertThat(pool.submit(() -> Thread.currentThread().getContextClassLoader()).get())
          .isSameAs(getClass().getClassLoader());
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void aPluginsExceptionArrivesAsItselfWithTheContextLoaderRestored() throws IOException {
    new SampleJar("rude")
        .answering("throw new SyncException(\"no\");")
        .writeTo(folder.resolve("rude.jar"));
    ClassLoader before = Thread.currentThread().getContextClassLoader();

    try (Plugins plugins = load(List.of(folder))) {
      assertThatThrownBy(() -> write(plugins, "rude"))
          .isExactlyInstanceOf(SyncException.class)
          .hasMessage("no");
      assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(before);
    }
  }

  @Test
  void eachBadJarIsListedWithItsReasonAndTheGoodOneStarts() throws IOException {
    new SampleJar("good").writeTo(folder.resolve("good.jar"));
    byte[] whole = Files.readAllBytes(folder.resolve("good.jar"));
    Files.write(folder.resolve("half.jar"), Arrays.copyOf(whole, whole.length / 2));
    new SampleJar("").writeTo(folder.resolve("library.jar"));
    new SampleJar("newer").with("Plugin-Requires", "1.99").writeTo(folder.resolve("newer.jar"));
    new SampleJar("major").with("Plugin-Requires", "0.0").writeTo(folder.resolve("major.jar"));
    new SampleJar("starter")
        .with("Plugin-Class", "sample.Sample$Broken")
        .writeTo(folder.resolve("starter.jar"));
    new SampleJar("misnamed")
        .with("Plugin-Class", "sample.Absent")
        .writeTo(folder.resolve("misnamed.jar"));
    new SampleJar("unlinked")
        .constructing("org.jooq.impl.DSL.one();")
        .writeTo(folder.resolve("unlinked.jar"));
    new SampleJar("empty")
        .holding("META-INF/extensions.idx", "")
        .writeTo(folder.resolve("empty.jar"));
    new SampleJar("needy")
        .with("Plugin-Dependencies", "absent")
        .writeTo(folder.resolve("needy.jar"));
    new SampleJar("rival").giving("good").writeTo(folder.resolve("rival.jar"));

    try (Plugins plugins = load(List.of(folder))) {
      assertThat(plugins.destinationTypes())
          .extracting(DestinationType::name)
          .containsExactly("good");
      assertThat(failure(plugins, "half.jar")).contains("cannot be read as a JAR");
      assertThat(failure(plugins, "library.jar")).contains("not a plugin");
      assertThat(failure(plugins, "newer"))
          .contains("newer.jar", "requires SPI 1.99", "has SPI " + Spi.VERSION);
      assertThat(failure(plugins, "major")).contains("requires SPI 0.0");
      assertThat(failure(plugins, "starter")).contains("no licence");
      assertThat(failure(plugins, "misnamed")).contains("sample.Absent");
      assertThat(failure(plugins, "unlinked")).contains("org/jooq/impl/DSL");
      assertThat(failure(plugins, "empty")).contains("@Extension");
      assertThat(failure(plugins, "needy")).contains("absent");
      assertThat(failure(plugins, "rival")).contains("already gives the type 'good'");
    }
  }

  @Test
  void ofTwoVersionsInAFolderTheHigherRunsAndTheOtherIsOverridden() throws IOException {
    new SampleJar("twin")
        .with("Plugin-Version", "1.10.0")
        .writeTo(folder.resolve("twin-1.10.0.jar"));
    new SampleJar("twin").with("Plugin-Version", "1.9.0").writeTo(folder.resolve("twin-1.9.0.jar"));

    try (Plugins plugins = load(List.of(folder))) {
      assertThat(plugins.list())
          .extracting(PluginInfo::version, PluginInfo::state)
          .containsExactly(tuple("1.10.0", "started"), tuple("1.9.0", "overridden"));
    }
  }

  @Test
  void aSecondJarOfTheSameVersionIsADuplicate() throws IOException {
    new SampleJar("twin").writeTo(folder.resolve("a.jar"));
    new SampleJar("twin").writeTo(folder.resolve("b.jar"));

    try (Plugins plugins = load(List.of(folder))) {
      assertThat(plugins.list()).extracting(PluginInfo::state).containsExactly("started", "failed");
      assertThat(failure(plugins, "twin")).contains("b.jar", "duplicate of a.jar");
    }
  }

  @Test
  void aLaterFolderOverridesABundledPlugin() throws IOException {
    new SampleJar("destination-http")
        .giving("http")
        .with("Plugin-Version", "0.0.1")
        .answering("return \"mine\";")
        .writeTo(folder.resolve("mine.jar"));

    try (Plugins plugins = load(List.of(BUNDLED, folder))) {
      assertThat(write(plugins, "http")).isEqualTo("mine");
      assertThat(plugins.list())
          .extracting(PluginInfo::id, PluginInfo::state)
          .contains(tuple("destination-http", "overridden"));
    }
  }

  @Test
  void aBundledPluginCarriesOnWhenItsOverrideFails() throws IOException {
    new SampleJar("destination-http")
        .with("Plugin-Requires", "9.0")
        .writeTo(folder.resolve("mine.jar"));

    try (Plugins plugins = load(List.of(BUNDLED, folder))) {
      assertThat(plugins.destinationTypes()).extracting(DestinationType::name).contains("http");
      assertThat(failure(plugins, "destination-http")).contains("mine.jar");
    }
  }

  private static Plugins open(List<Path> folders) {
    return new Plugins(folders, home, store, new Audit(store, Clock.systemUTC()), Map.of());
  }

  private static Plugins load(List<Path> folders) {
    Plugins plugins = open(folders);
    plugins.settled();
    return plugins;
  }

  private static String write(Plugins plugins, String type) {
    Outcomes outcomes =
        plugins
            .destinationType(type)
            .orElseThrow()
            .configure(null)
            .target(null)
            .write(List.of(), null, null);
    return ((Outcomes.Refused) outcomes).reason();
  }

  private static String failure(Plugins plugins, String id) {
    return plugins.list().stream()
        .filter(plugin -> plugin.id().equals(id) && plugin.state().equals("failed"))
        .findFirst()
        .flatMap(PluginInfo::error)
        .orElseThrow();
  }
}
