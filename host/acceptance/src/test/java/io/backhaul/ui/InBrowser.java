package io.backhaul.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import io.backhaul.acceptance.Launched;
import io.backhaul.acceptance.Rig;
import io.backhaul.access.Role;
import io.backhaul.json.Records;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Chromium on the packaged server. A test fails on any console error or page error. */
abstract class InBrowser {
  static final String ADMIN_TOKEN = "an-admin-token-for-tests";

  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final String LISTENING = "listening on ";
  private static final Optional<Path> CHROMIUM =
      Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
          .map(folder -> Path.of(folder, "chromium"))
          .filter(Files::isExecutable)
          .findFirst();

  private static Playwright playwright;
  private static Browser browser;

  final Rig rig = new Rig();
  Page page;

  private final List<String> errors = new ArrayList<>();
  private String url;

  @BeforeAll
  static void startBrowser() {
    if (CHROMIUM.isEmpty()) {
      String missing = "there is no 'chromium' on the PATH";
      assertThat(Boolean.getBoolean("backhaul.requireBrowser")).as(missing).isFalse();
      System.err.println("Skipping browser tests: " + missing + ".");
      assumeTrue(false, missing);
    }
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(CHROMIUM.orElseThrow())
                    .setArgs(List.of("--disable-background-networking")));
    PlaywrightAssertions.setDefaultAssertionTimeout((double) PATIENCE.toMillis());
  }

  @AfterAll
  static void stopBrowser() {
    if (playwright != null) {
      playwright.close();
      playwright = null;
    }
  }

  @BeforeEach
  void openPage() {
    page = browser.newContext().newPage();
    page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
    page.setDefaultTimeout((double) PATIENCE.toMillis());
    page.onPageError(errors::add);
    page.onConsoleMessage(
        message -> {
          if (message.type().equals("error")) {
            errors.add(message.text() + " at " + message.location());
          }
        });
  }

  @AfterEach
  void close() throws IOException {
    try (rig) {
      page.context().close();
      assertThat(errors).as("errors in the browser").isEmpty();
    }
  }

  /** Goes to a path. The first call starts the server, on the rig's home. */
  void open(String path) {
    if (url == null) {
      rig.closeHost();
      Launched server =
          rig.launch(Map.of("BACKHAUL_ADMIN_TOKEN", ADMIN_TOKEN), "serve", "--port", "0");
      await()
          .atMost(PATIENCE)
          .until(() -> server.out().endsWith("\n") || !server.process().isAlive());
      assertThat(server.out()).as(server.err()).contains(LISTENING);
      url = server.out().split(LISTENING, -1)[1].strip();
    }
    page.navigate(url + path);
  }

  /** Goes to a path, and gets past the sign-in page there. */
  void signIn(String token, String path) {
    open(path);
    link("With a token").click();
    page.getByLabel("Token").fill(token);
    button("Sign in").click();
    button("Sign out").waitFor();
  }

  /** A new token, without data access. */
  String token(Role role) {
    String word = Records.word(role);
    return rig.cli("token", "create", word, "--role", word).out().strip();
  }

  /** Chromium logs every refused request as an error. This takes one that the test has caused. */
  void expectRefusal(int status) {
    page.waitForCondition(() -> errors.removeIf(it -> it.contains("status of " + status)));
  }

  Locator button(String name) {
    return named(AriaRole.BUTTON, name);
  }

  Locator link(String name) {
    return named(AriaRole.LINK, name);
  }

  Locator input(String name) {
    return named(AriaRole.TEXTBOX, name);
  }

  Locator choice(String name) {
    return named(AriaRole.COMBOBOX, name);
  }

  Locator card(String title) {
    return named(AriaRole.REGION, title);
  }

  /** The button of the open dialog. */
  Locator dialogButton(String name) {
    return page.getByRole(AriaRole.DIALOG).locator(button(name));
  }

  Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }
}
