package io.backhaul.api;

import io.backhaul.access.Role;
import io.javalin.http.HandlerType;
import io.javalin.http.NotFoundResponse;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The API's description, and a page to browse it. Both are the same on every installation. */
final class DocsRoutes {
  private static final String SCRIPT = "text/javascript; charset=utf-8";

  private final Supplier<List<Route>> table;

  /** The table is complete by the first request, and holds these routes too. */
  DocsRoutes(Supplier<List<Route>> table) {
    this.table = table;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/openapi.json", Rule.role(Role.VIEWER), "Describe this API")
            .sends(Map.of(Route.JSON, Schemas.OBJECT), call -> call.json(OpenApi.of(table.get()))),
        new Route.Draft(HandlerType.GET, "/docs", Rule.PUBLIC, "Browse this API")
            .sends(
                Map.of("text/html", Schemas.TEXT),
                call -> call.send("text/html; charset=utf-8", Resources.text("docs.html"))),
        new Route.Draft(HandlerType.GET, "/docs/{id}", Rule.PUBLIC, "Get a file of that page")
            .sends(Map.of("text/*", Schemas.TEXT), DocsRoutes::file));
  }

  private static void file(Call call) {
    switch (call.id()) {
      case "docs.js" -> call.send(SCRIPT, Resources.text("docs.js"));
      case "swagger-ui-bundle.js" -> call.send(SCRIPT, swagger(call.id()));
      case "swagger-ui.css" -> call.send("text/css; charset=utf-8", swagger(call.id()));
      default -> throw new NotFoundResponse("The page has no such file.");
    }
  }

  private static String swagger(String file) {
    return Resources.text(Resources.webjar("org.webjars", "swagger-ui") + "/" + file);
  }
}
