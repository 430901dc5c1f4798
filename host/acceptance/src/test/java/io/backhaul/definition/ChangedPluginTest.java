package io.backhaul.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.backhaul.host.Host;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangedPluginTest {
  private static final String MIRROR =
      Sample.withConnection("  delete: {path: '/customers/{{ key }}'}\nmode: mirror");

  @TempDir Path home;
  @TempDir Path dropped;

  /** A release of the HTTP plugin that takes the same keys, but has lost the means to delete. */
  public static class UpsertOnly implements DestinationType, Destination, Target {
    @Override
    public String name() {
      return "http";
    }

    @Override
    public List<Setting> settings() {
      return List.of(Setting.text("base_url", ""), Setting.of("auth", Setting.Plain.JSON, ""));
    }

    @Override
    public List<Setting> targetSettings() {
      return List.of(
          Setting.of("upsert", Setting.Plain.JSON, ""),
          Setting.of("delete", Setting.Plain.JSON, ""));
    }

    @Override
    public Destination configure(Settings settings) {
      return this;
    }

    @Override
    public Target target(Settings settings) {
      return this;
    }

    @Override
    public Set<Operation> operations() {
      return Set.of(Operation.INSERT, Operation.UPDATE);
    }

    @Override
    public Map<String, String> identity() {
      return Map.of();
    }

    @Override
    public int batchRows() {
      return 1;
    }

    @Override
    public String check(Http http) {
      throw new AssertionError("Definitions contact nothing");
    }

    @Override
    public List<Request> preview(List<Change> batch, RunContext run) {
      throw new AssertionError("Definitions read no rows");
    }

    @Override
    public Outcomes write(List<Change> batch, Http http, RunContext run) {
      throw new AssertionError("Definitions contact nothing");
    }
  }

  /** The same, as a type of its own. */
  public static final class Inbox extends UpsertOnly {
    @Override
    public String name() {
      return "inbox";
    }
  }

  private void drop(String id, Class<?> extension) throws IOException {
    String manifest =
        "Manifest-Version: 1.0\nPlugin-Id: "
            + id
            + "\nPlugin-Version: 9.0.0\nPlugin-Requires: 1.0\n";
    try (JarOutputStream jar =
        new JarOutputStream(
            Files.newOutputStream(dropped.resolve(id + ".jar")),
            new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))) {
      jar.putNextEntry(new JarEntry("META-INF/extensions.idx"));
      jar.write(extension.getName().getBytes(UTF_8));
      for (Class<?> type : List.of(UpsertOnly.class, Inbox.class, ChangedPluginTest.class)) {
        String name = type.getName().replace('.', '/') + ".class";
        jar.putNextEntry(new JarEntry(name));
        try (InputStream code = type.getClassLoader().getResourceAsStream(name)) {
          code.transferTo(jar);
        }
      }
    }
  }

  private void saveMirror() {
    try (Host host = Sample.host(home, Sample.BUNDLED)) {
      Sample.apply(host, MIRROR);
      assertThat(host.definitions().pipeline("customers").connection().mode())
          .isEqualTo(Mode.MIRROR);
    }
  }

  @Test
  void mirrorIsRefusedAtRunStartOnceItsPluginCanNoLongerDelete() throws IOException {
    saveMirror();
    drop("destination-http", UpsertOnly.class);

    try (Host host = Sample.host(home, Sample.BUNDLED, dropped)) {
      assertThatThrownBy(() -> host.definitions().pipeline("customers"))
          .isInstanceOf(InvalidDefinitionException.class)
          .hasMessage(
              "connections.customers.mode: Mode mirror needs a target that can delete, and this one"
                  + " cannot. It supports: upsert, insert, all.");
    }
  }

  @Test
  void aDestinationCannotBeEditedSoThatAStoredConnectionBreaks() throws IOException {
    saveMirror();
    drop("destination-inbox", Inbox.class);

    try (Host host = Sample.host(home, Sample.BUNDLED, dropped)) {
      assertThatThrownBy(() -> Sample.apply(host, "destinations:\n  app: {type: inbox}"))
          .hasMessageContainingAll(
              ":2: destinations.app: The stored connection 'customers'", "Mode mirror needs");
      assertThat(host.definitions().destination("app").type()).isEqualTo("http");
    }
  }

  @Test
  void withoutItsPluginADefinitionNamesItStaysMaskedAndCanBeDeleted() {
    saveMirror();

    try (Host host = Sample.host(home)) {
      Definitions definitions = host.definitions();
      assertThatThrownBy(() -> definitions.pipeline("customers"))
          .hasMessageContainingAll(
              "No loaded plugin provides the source type 'postgres'",
              "No loaded plugin provides the destination type 'http'");
      assertThat(definitions.yaml()).contains("password: \"********\"").doesNotContain("hunter2");
      definitions.delete(Kind.CONNECTION, "customers");
      assertThat(definitions.ids(Kind.CONNECTION)).isEmpty();
    }
  }
}
