package io.backhaul.api;

import io.javalin.config.JavalinConfig;
import io.javalin.http.NotFoundResponse;
import java.util.Map;

/** Serves the web UI's files, and its one page at every address that nothing else has. */
final class WebUi {
  private static final String FILES = "/ui-static";

  private WebUi() {}

  static void install(JavalinConfig config) {
    serve(config, "/static/lit-html", Resources.webjar("org.webjars.npm", "lit-html"));
    serve(config, "/static", FILES);
    String page = Resources.text(FILES + "/index.html");
    config.spaRoot.addHandler(
        "/",
        http -> {
          if (http.path().matches("/(api|docs|static|v2)(/.*)?")) {
            throw new NotFoundResponse("There is nothing at this path. /docs lists the API.");
          }
          http.contentType("text/html; charset=utf-8").result(page);
        });
  }

  private static void serve(JavalinConfig config, String path, String folder) {
    config.staticFiles.add(
        files -> {
          files.hostedPath = path;
          files.directory = folder;
          files.headers = Map.of("Cache-Control", "no-cache");
        });
  }
}
