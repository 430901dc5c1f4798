package io.backhaul.bench;

import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.WaitUntilState;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A browser that is signed in as the admin. */
final class Chromium implements AutoCloseable {
  /**
   * By the page's own clock, which starts with the navigation, and at each frame. Playwright's
   * waits look up to half a second apart.
   */
  private static final String UNTIL_SHOWN =
      """
      async data => {
        const main = () => document.querySelector('main');
        while (!main()?.querySelector(data) || main().querySelector('.loading')) {
          if (performance.now() > 30000) throw new Error(`No ${data} at ${location}`);
          await new Promise(requestAnimationFrame);
        }
        const alert = main().querySelector('[role=alert]');
        if (alert) throw new Error(`${location} says: ${alert.innerText}`);
        return performance.now();
      }""";

  private final Playwright playwright =
      Playwright.create(
          new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
  private final Browser browser;
  private final Page page;
  private final String url;

  Chromium(Path program, Backhaul backhaul) {
    url = backhaul.url();
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program)
                    .setArgs(List.of("--disable-background-networking")));
    page = browser.newPage();
    page.navigate(url + "/?sign-in=token");
    page.locator("input[name=token]").fill(backhaul.token());
    page.keyboard().press("Enter");
    page.locator("main#content").waitFor();
  }

  String describe() {
    return "Chromium " + browser.version() + ", headless; each view is a full page load";
  }

  /** Until the page has a match for the selector, and nothing on it is still loading. */
  double secondsToShow(String path, String data) {
    page.navigate(url + path, new Page.NavigateOptions().setWaitUntil(WaitUntilState.COMMIT));
    double millis = ((Number) requireNonNull(page.evaluate(UNTIL_SHOWN, data))).doubleValue();
    return millis / 1000;
  }

  @Override
  public void close() {
    playwright.close();
  }
}
