package io.backhaul.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.spi.Json;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged launcher, in a locale that knows only ASCII. */
class DefinitionCommandsTest {
  private record Result(int code, String out, String err) {}

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>(Sample.ENVIRONMENT);

  @BeforeEach
  void writeFile() throws IOException {
    Files.writeString(folder.resolve("f.yaml"), Sample.withConnection("mapping: {prénom: Zoë}"));
  }

  private Process start(String arguments, String output) throws IOException {
    List<String> command = new ArrayList<>(List.of(arguments.split(" ", -1)));
    command.add(0, Sample.DISTRIBUTION.resolve("bin/backhaul").toString());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve(output + ".out").toFile())
            .redirectError(folder.resolve(output + ".err").toFile());
    builder.environment().keySet().retainAll(List.of("PATH", "JAVA_OPTS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("HOME", folder.toString());
    builder.environment().putAll(environment);
    return builder.start();
  }

  private Result finish(Process process, String output) throws Exception {
    return new Result(
        process.waitFor(),
        Files.readString(folder.resolve(output + ".out")),
        Files.readString(folder.resolve(output + ".err")));
  }

  private Result backhaul(String arguments) throws Exception {
    return finish(start(arguments, "last"), "last");
  }

  @Test
  void theHomeIsNamedBeforeOrAfterTheCommandOrInTheEnvironment() throws Exception {
    assertThat(backhaul("--home h apply f.yaml"))
        .isEqualTo(
            new Result(
                0,
                "source warehouse created\ndestination app created\nconnection customers created\n",
                ""));
    assertThat(backhaul("get customers --home h").out()).contains("prénom: Zoë");
    assertThat(backhaul("get").out()).isEqualTo("{}\n");
    assertThat(folder.resolve(".backhaul/store.db")).exists();

    environment.put("BACKHAUL_HOME", "h");
    // With no hosts known, the warehouse is out of reach and no query leaves the machine.
    environment.put(
        "JAVA_OPTS", "-Djdk.net.hosts.file=" + Files.createFile(folder.resolve("hosts")));
    Result deleted = backhaul("delete Connection customers");
    assertThat(deleted.out()).isEqualTo("connection customers deleted\n");
    assertThat(deleted.err()).startsWith("Its state stays in the warehouse");
  }

  @Test
  void mistakesAndBadUsageExitWithTwoAndNoStackTrace() throws Exception {
    environment.remove("APP_TOKEN");

    assertThat(backhaul("apply f.yaml"))
        .isEqualTo(
            new Result(
                2,
                "",
                "f.yaml:12: destinations.app.auth.token: The environment variable APP_TOKEN is not set.\n"));
    assertThat(backhaul("apply g.yaml"))
        .isEqualTo(new Result(2, "", "g.yaml: There is no such file.\n"));
    assertThat(backhaul("get app").code()).isEqualTo(2);
    assertThat(backhaul("aply").code()).isEqualTo(2);
  }

  @Test
  void concurrentFirstStartsShareOneKeyAndNoOtherKeyCanWrite() throws Exception {
    Process first = start("apply f.yaml", "first");
    Process second = start("apply f.yaml", "second");

    assertThat(finish(first, "first").out() + finish(second, "second").out())
        .containsOnlyOnce("app created")
        .containsOnlyOnce("app unchanged");

    environment.put("BACKHAUL_SECRET_KEY", "k".repeat(32));
    Result refused = backhaul("apply f.yaml");
    assertThat(refused.code()).isEqualTo(1);
    assertThat(refused.err()).hasLineCount(1).contains("BACKHAUL_SECRET_KEY cannot decrypt");
  }

  @Test
  void versionAnswersWithoutOpeningTheStoreAndPluginsListsTheBundledOnes() throws Exception {
    assertThat(backhaul("--version").out()).matches("backhaul \\d+\\.\\d+\\.\\d+.*\n");
    assertThat(folder.resolve(".backhaul/store.db")).doesNotExist();
    assertThat(Json.parse(backhaul("plugins --json").out()).asJsonObject().getJsonArray("items"))
        .map(JsonValue::asJsonObject)
        .map(it -> it.getString("id") + " " + it.getString("state") + " " + it.get("types"))
        .contains("destination-http started [\"http\"]", "source-postgres started [\"postgres\"]");
  }
}
