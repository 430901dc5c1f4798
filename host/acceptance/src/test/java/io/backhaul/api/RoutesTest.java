package io.backhaul.api;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.backhaul.acceptance.Rig;
import io.backhaul.access.Role;
import io.backhaul.api.Served.Answer;
import io.backhaul.api.Served.Client;
import io.backhaul.json.Records;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Walks the server's whole table of routes. */
class RoutesTest {
  /** The least that each route takes. A new route fails the walk until it is listed here. */
  private static final String RULES =
      """
      anyone       GET /health
      anyone       GET /docs
      anyone       GET /docs/{id}
      viewer       GET /openapi.json
      anyone       GET /session
      anyone       POST /session
      viewer       DELETE /session
      viewer       GET /me
      viewer       GET /plugins
      admin        POST /plugins/{id}/disable
      admin        POST /plugins/{id}/enable
      viewer       GET /overview
      viewer       GET /connections/{id}/overview
      viewer       GET /runs
      viewer       GET /runs/{id}
      runner       POST /runs/{id}/cancel
      editor+data  POST /runs/{id}/approve
      editor+data  GET /runs/{id}/export
      viewer       GET /runs/{id}/errors
      viewer+data  GET /runs/{id}/rows
      viewer+data  GET /runs/{id}/row
      viewer+data  GET /connections/{id}/history
      editor+data  GET /connections/{id}/errors/export
      viewer       GET /connections
      viewer       GET /connections/{id}
      editor+data  PUT /connections/{id}
      editor+data  DELETE /connections/{id}
      viewer       GET /connections/{id}/runs
      viewer       GET /connections/{id}/schedule
      viewer       POST /schedules/preview
      runner       POST /connections/{id}/runs
      runner       POST /connections/{id}/withdraw
      runner       POST /v2/retl-connections/{id}/start
      runner       POST /v2/retl-connections/{id}/stop
      viewer       GET /v2/retl-connections/{id}/syncs
      viewer       GET /v2/retl-connections/{id}/syncs/{sync}
      signature    POST /webhooks/dbt-cloud/{id}
      runner+data  POST /connections/{id}/plan
      editor+data  POST /connections/{id}/check
      editor+data  POST /connections/{id}/reset
      editor       GET /sources
      editor       GET /sources/{id}
      admin        PUT /sources/{id}
      admin        DELETE /sources/{id}
      admin        POST /sources/{id}/check
      editor       GET /destinations
      editor       GET /destinations/{id}
      admin        PUT /destinations/{id}
      admin        DELETE /destinations/{id}
      admin        POST /destinations/{id}/check
      viewer       GET /metrics
      admin        GET /alerts
      admin        GET /alerts/{id}
      admin        PUT /alerts/{id}
      admin        DELETE /alerts/{id}
      viewer       GET /definitions
      editor       POST /definitions
      admin        POST /definitions/check
      viewer       GET /types
      editor+data  GET /sources/{id}/tables
      editor+data  POST /sources/{id}/preview
      editor       GET /destinations/{id}/objects
      editor       GET /destinations/{id}/fields
      admin        POST /sources/{id}/draft
      admin        POST /sources/{id}/draft/check
      admin        POST /destinations/{id}/draft
      admin        POST /destinations/{id}/draft/check
      editor+data  POST /connections/{id}/draft
      editor+data  POST /connections/{id}/draft/payload
      editor+data  POST /connections/{id}/draft/plan
      editor+data  POST /connections/{id}/draft/test-row
      admin        GET /tokens
      admin        POST /tokens
      admin        DELETE /tokens/{id}
      admin        GET /users
      admin        POST /users
      admin        PUT /users/{id}
      admin        PUT /users/{id}/password
      admin        DELETE /users/{id}
      admin        GET /audit
      """;

  private final Served served = new Served().withCustomers(3);
  private final List<Route> routes = served.server.routes();
  private final String run = served.admin.run().getString("id");

  @AfterEach
  void close() throws IOException {
    served.close();
  }

  @Test
  void everyRouteAdmitsExactlyTheRolesAndDataAccessOfItsRule() {
    Map<String, String> rules =
        RULES.lines().collect(toMap(it -> it.substring(13), it -> it.substring(0, 13).strip()));
    assertThat(routes.stream().map(RoutesTest::name))
        .containsExactlyInAnyOrderElementsOf(rules.keySet());

    for (Route route : routes) {
      boolean open = rules.get(name(route)).equals("anyone");
      assertThat(call(served.anyone, route).status() != 401).as(name(route)).isEqualTo(open);
    }
    for (Role role : Role.values()) {
      for (boolean data : List.of(false, true)) {
        String sources = data ? "['warehouse']" : "[]";
        Client client =
            served.token(role + "-" + data, "'role': '%s', 'sources': %s".formatted(role, sources));
        for (Route route : routes) {
          if (signed(route)) {
            call(client, route).problem(401);
            continue;
          }
          String[] rule = rules.get(name(route)).replace("anyone", "viewer").split("\\+", -1);
          boolean allowed =
              role.compareTo(Records.constant(rule[0], Role.class)) >= 0
                  && (rule.length == 1 || data || role == Role.ADMIN);
          Answer answer = call(client, route);
          String what = "%s as %s, data %s: %s".formatted(name(route), role, data, answer.text());
          assertThat(answer.status() != 403).as(what).isEqualTo(allowed);
          assertThat(answer.status()).as(what).isNotEqualTo(401).isLessThan(500);
        }
      }
    }
  }

  @Test
  void aLimitedTokenIsRefusedEveryRouteOfAnotherConnection() {
    served.addLeads();
    Client limited =
        served.token(
            "leads", "'role': 'editor', 'sources': ['warehouse', 'crm'], 'connections': ['leads']");

    assertThat(
            routes.stream()
                .filter(it -> it.path().matches(".*/(runs|(retl-)?connections)/\\{id}.*")))
        .isNotEmpty()
        .allSatisfy(route -> assertThat(call(limited, route).problem(403)).contains("limited"));
  }

  @Test
  void everyAnswerHasTheSecurityHeaders() {
    for (Route route : routes) {
      for (Client client : List.of(served.anyone, served.admin)) {
        Answer answer = call(client, route);
        assertThat(answer.header("Content-Security-Policy"))
            .as(name(route))
            .contains("default-src 'self'");
        assertThat(answer.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(answer.header("Cache-Control")).isEqualTo("no-store");
      }
    }
  }

  @Test
  void everyRouteRefusesBadInputWithAProblem() {
    for (Route route : routes) {
      String method = route.method().name();
      assertThat(served.admin.send(method, path(route) + "?nonsense=1", "").problem(400))
          .contains("nonsense");
      if (signed(route)) {
        continue;
      }
      for (String body :
          List.of("{", "[]", "{} x", "[".repeat(100_000), "{'a': '\\u0000'}", "{'a': '\\ud800'}")) {
        served.admin.send(method, path(route), body).problem(400);
      }
      Answer unknown = served.admin.send(method, path(route), "{'nonsense': 1}");
      assertThat(unknown.status()).as(name(route)).isIn(400, 422);
      assertThat(served.admin.send("PATCH", path(route), "").is(405).header("Allow"))
          .contains(method);
    }
  }

  @Test
  void openApiDescribesEveryRouteAndNoOther() {
    Answer answer = served.admin.get("/openapi.json").is(200);
    List<String> described = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    answer
        .json()
        .getJsonObject("paths")
        .forEach(
            (path, methods) ->
                methods
                    .asJsonObject()
                    .forEach(
                        (method, operation) -> {
                          described.add(
                              method.toUpperCase(Locale.ROOT) + " " + path.replace(Route.API, ""));
                          ids.add(operation.asJsonObject().getString("operationId"));
                        }));

    assertThat(described)
        .containsExactlyInAnyOrderElementsOf(RULES.lines().map(it -> it.substring(13)).toList());
    assertThat(ids).doesNotHaveDuplicates();
    JsonObject schemas = answer.json().getJsonObject("components").getJsonObject("schemas");
    assertThat(
            Pattern.compile("#/components/schemas/([^\"]+)")
                .matcher(answer.text())
                .results()
                .map(it -> it.group(1)))
        .isNotEmpty()
        .isSubsetOf(schemas.keySet());
    JsonObject shown = served.admin.get("/runs/" + run).json();
    assertThat(properties(schemas, "Run")).isEqualTo(shown.keySet());
    assertThat(properties(schemas, "Counts")).isEqualTo(shown.getJsonObject("counts").keySet());
    assertThat(properties(schemas, "Connection"))
        .containsAll(served.admin.get("/connections/customers").json().keySet());
  }

  @Test
  void theDocsPageLoadsOnlyFilesOfThisServer() {
    String page = served.anyone.send("GET", "/docs", "").is(200).text();

    assertThat(
            Pattern.compile("(?:src|href)=\"(?!data:)([^\"]+)")
                .matcher(page)
                .results()
                .map(it -> it.group(1)))
        .hasSize(4)
        .allSatisfy(
            file -> assertThat(served.anyone.send("GET", file, "").is(200).text()).isNotEmpty());
  }

  /** Puts back what the call may have deleted or started. */
  private Answer call(Client client, Route route) {
    Answer answer = client.send(route.method().name(), path(route), "");
    if (answer.status() == 202) {
      served.admin.end(answer.json().getString("id"));
    } else if (answer.status() == 200 && route.path().endsWith("/start")) {
      served.admin.end(answer.json().getString("syncId"));
    } else if (name(route).equals("DELETE /connections/{id}")) {
      served.rig.define(Rig.TABLE + Rig.batchesOf(100));
    }
    return answer;
  }

  private String path(Route route) {
    return route
        .path()
        .replace("runs/{id}", "runs/" + run)
        .replace("{sync}", run)
        .replace("sources/{id}", "sources/warehouse")
        .replace("destinations/{id}", "destinations/app")
        .replace("{id}", Rig.ID);
  }

  /** Takes no token, and parses no body that lacks a signature. */
  private static boolean signed(Route route) {
    return RULES.contains("signature    " + name(route) + "\n");
  }

  private static String name(Route route) {
    return route.method().name() + " " + route.path().replace(Route.API, "");
  }

  private static Set<String> properties(JsonObject schemas, String name) {
    return schemas.getJsonObject(name).getJsonObject("properties").keySet();
  }
}
