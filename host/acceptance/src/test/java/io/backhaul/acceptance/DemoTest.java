package io.backhaul.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;
  private Path temp;
  private Path user;
  private Launched demo;

  @BeforeEach
  void makeFolders() throws IOException {
    temp = Files.createDirectory(folder.resolve("temp"));
    user = Files.createDirectory(folder.resolve("user"));
  }

  @AfterEach
  void stop() {
    demo.process().destroy();
    demo.finish();
  }

  @Test
  void onceRunsItsSyncsAndLeavesNothingBehind() throws IOException {
    launch("--once", "--home", user.resolve("option").toString());

    Rig.Output output = demo.finish();

    assertThat(output.err()).isEmpty();
    assertThat(output.code()).isZero();
    assertThat(output.out())
        .containsSubsequence(
            "3,001 rows: 0 unchanged, 3 invalid",
            "2,994 succeeded, 4 rejected",
            "3 added, 25 changed, 5 removed, 3 resent",
            "33 succeeded, 3 rejected",
            "58 succeeded, 1 rejected",
            "is not a valid value for email",
            "1 succeeded, 1 rejected, 1 skipped",
            "on_remove")
        .contains("is not an email address", "already has this email", "asked to be erased");
    assertNothingIsLeft();
  }

  @Test
  void itsPrintedCommandsWorkUntilSigtermRemovesEverything() throws Exception {
    serve();
    Matcher psql = printed("psql postgresql://postgres:(.+)@(\\S+) -c \"(update .+)\"");
    String database = "jdbc:postgresql://" + psql.group(2);
    assertThatThrownBy(() -> DriverManager.getConnection(database, "postgres", "wrong"))
        .hasMessageContaining("password authentication failed");
    try (Connection warehouse = DriverManager.getConnection(database, "postgres", psql.group(1))) {
      assertThat(warehouse.createStatement().executeUpdate(psql.group(3))).isOne();
      ResultSet log = warehouse.createStatement().executeQuery(printed("\"(select .+)\"").group(1));
      List<String> outcomes = new ArrayList<>();
      while (log.next()) {
        outcomes.add(log.getString("outcome"));
      }
      assertThat(outcomes).containsExactly("rejected", "succeeded");
    }

    assertThat(curl("POST", "/runs")).contains("\"connection\":\"customers\"");
    await().atMost(PATIENCE).until(() -> curl("GET", "/contacts/7").contains("\"seats\":99"));
    assertThat(curl("GET", "format=csv")).contains("Zoë Lindqvist");
    assertThat(processes()).isNotEmpty();

    demo.signal("TERM");

    assertThat(demo.finish().err()).isEmpty();
    assertNothingIsLeft();
  }

  @Test
  void aSignalWhilePostgresIsStartingLeavesNothingBehind() throws Exception {
    launch("--port", "0");
    await().atMost(PATIENCE).until(() -> processes().anyMatch(line -> line.contains("initdb")));

    demo.signal("TERM");

    assertThat(demo.finish().err()).isEmpty();
    assertNothingIsLeft();
  }

  @Test
  void aBusyPortIsExplainedAndLeavesNothingBehind() throws IOException {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      launch("--port", "" + busy.getLocalPort());

      Rig.Output output = demo.finish();

      assertThat(output.code()).isOne();
      assertThat(output.err()).hasLineCount(1).contains("port " + busy.getLocalPort(), "--port");
    }
    assertNothingIsLeft();
  }

  @Test
  void postgresAndItsDataGoEvenWhenTheDemoIsKilled() throws Exception {
    serve();

    demo.signal("KILL");

    await().atMost(PATIENCE).until(() -> processes().findAny().isEmpty());
    assertThat(temp).isDirectoryNotContaining(Files::isDirectory);
  }

  private void serve() throws IOException {
    launch("--port", "0");
    await()
        .atMost(PATIENCE)
        .until(() -> demo.out().contains("Ctrl-C") || !demo.process().isAlive());
    assertThat(demo.err()).isEmpty();
  }

  private void launch(String... options) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(Rig.DISTRIBUTION.resolve("bin/backhaul").toString(), "demo"));
    command.addAll(List.of(options));
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().put("HOME", user.toString());
    builder.environment().put("XDG_CACHE_HOME", user.resolve("cache").toString());
    builder.environment().put("BACKHAUL_HOME", user.resolve("variable").toString());
    builder
        .environment()
        .merge("JAVA_OPTS", " -Djava.io.tmpdir=" + temp + " -Duser.home=" + user, String::concat);
    demo = new Launched(builder.start(), out, err);
  }

  private Matcher printed(String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(demo.out());
    assertThat(matcher.find()).as("%s in %s", pattern, demo.out()).isTrue();
    return matcher;
  }

  /** Makes the request of the printed curl line whose URL ends like this. */
  private String curl(String method, String end) throws IOException, InterruptedException {
    Matcher line = printed("curl .*'Authorization: (.+?)' '?(\\S+" + end + ")'?\\R");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(line.group(2)))
            .header("Authorization", line.group(1))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.ofString(UTF_8))
        .body();
  }

  /** The command lines of the processes that run from the demo's temporary folder, or name it. */
  private Stream<String> processes() {
    return ProcessHandle.allProcesses()
        .flatMap(process -> process.info().commandLine().stream())
        .filter(line -> line.contains(temp.toString()));
  }

  private void assertNothingIsLeft() {
    assertThat(processes()).isEmpty();
    assertThat(temp).isEmptyDirectory();
    assertThat(user).isEmptyDirectory();
  }
}
