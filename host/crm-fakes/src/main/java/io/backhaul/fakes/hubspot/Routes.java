package io.backhaul.fakes.hubspot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.fakes.hubspot.Call.Kind;
import io.backhaul.spi.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The endpoints, at their dated paths and at the older ones that HubSpot's own client calls. */
final class Routes {
  /** A call, with the parent object that an association's path names. */
  record Route(Call call, String to) {}

  private record Endpoint(Kind kind, Pattern line) {
    Endpoint(Kind kind, String line) {
      this(
          kind,
          Pattern.compile(
              line.replace("{objects}", "/crm/(?:objects/{v}|v3/objects)/([^/]+)/batch")
                  .replace(
                      "{links}", "/crm/(?:associations/{v}|v4/associations)/([^/]+)/([^/]+)/batch")
                  .replace("{v}", "2026-0[39]")));
    }
  }

  private static final List<Endpoint> ENDPOINTS =
      List.of(
          new Endpoint(Kind.TOKEN, "POST /oauth/(?:{v}|v1)/token"),
          new Endpoint(Kind.TOKEN_INFO, "POST /oauth/{v}/token/introspect"),
          new Endpoint(Kind.TOKEN_INFO, "POST /oauth/v2/private-apps/get/access-token-info"),
          new Endpoint(Kind.ACCOUNT, "GET /account-info/(?:{v}|v3)/details"),
          new Endpoint(Kind.SCHEMAS, "GET /crm-object-schemas/(?:{v}|v3)/schemas"),
          new Endpoint(Kind.PROPERTIES, "GET /crm/(?:properties/{v}|v3/properties)/([^/]+)"),
          new Endpoint(Kind.READ, "POST {objects}/read"),
          new Endpoint(Kind.UPSERT, "POST {objects}/upsert"),
          new Endpoint(Kind.UPDATE, "POST {objects}/update"),
          new Endpoint(Kind.ARCHIVE, "POST {objects}/archive"),
          new Endpoint(Kind.READ_LINKS, "POST {links}/read"),
          new Endpoint(Kind.LINK, "POST {links}/associate/default"),
          new Endpoint(Kind.UNLINK, "POST {links}/archive"));

  final Portal portal = new Portal();
  final Associations associations = new Associations();
  final Gate gate = new Gate();
  int portalId = 1 + new Random().nextInt(99_999_999);

  static Optional<Route> match(String method, String path, String body) {
    for (Endpoint endpoint : ENDPOINTS) {
      Matcher line = endpoint.line().matcher(method + " " + path);
      if (line.matches()) {
        Call call = new Call(endpoint.kind(), line.groupCount() > 0 ? line.group(1) : "", body);
        return Optional.of(new Route(call, line.groupCount() > 1 ? line.group(2) : ""));
      }
    }
    return Optional.empty();
  }

  Reply apply(Route route, Predicate<String> overlooked) {
    Call call = route.call();
    return switch (call.kind()) {
      case TOKEN -> gate.token(form(call));
      case TOKEN_INFO -> tokenInfo(call);
      case ACCOUNT ->
          Reply.ok(Json.object().add("portalId", portalId).add("timeZone", "US/Eastern"));
      case SCHEMAS -> listing(portal.tables.stream().filter(Table::custom).map(Routes::schema));
      case PROPERTIES -> listing(table(call).properties.values().stream().map(Property::json));
      case READ -> portal.read(table(call), json(call));
      case UPSERT -> portal.write(table(call), json(call), true, overlooked);
      case UPDATE -> portal.write(table(call), json(call), false, overlooked);
      case ARCHIVE -> portal.archive(table(call), json(call));
      case READ_LINKS -> associations.read(portal.table(route.to()), json(call));
      case LINK -> associations.associate(table(call), portal.table(route.to()), json(call));
      case UNLINK -> associations.archive(json(call));
    };
  }

  private Reply tokenInfo(Call call) {
    boolean key = call.body().startsWith("{");
    boolean known =
        key
            ? Json.text(json(call), "tokenKey").equals(HubSpotAccount.KEY)
            : Gate.isApp(form(call), "token");
    if (!known || !portal.quirks.contains(Quirk.TOKENS_NAME_THEIR_APP)) {
      throw new RefusalException(404, "NOT_FOUND", "No such token");
    }
    return Reply.ok(Json.object().add(key ? "appId" : "app_id", Integer.parseInt(Portal.OUR_APP)));
  }

  private Table table(Call call) {
    return portal.table(call.object());
  }

  private static Reply listing(Stream<JsonObject> results) {
    return Reply.ok(Json.object().add("results", Reply.array(results.toList())));
  }

  private static JsonObject schema(Table table) {
    return Json.object()
        .add("id", table.typeId.substring(2))
        .add("objectTypeId", table.typeId)
        .add("name", table.name)
        .add("fullyQualifiedName", table.qualifiedName())
        .add("labels", Json.object().add("singular", table.name).add("plural", table.name))
        .add("requiredProperties", Json.PROVIDER.createArrayBuilder(table.required))
        .add(
            "properties",
            Reply.array(table.properties.values().stream().map(Property::json).toList()))
        .add("associations", Json.array())
        .build();
  }

  private static JsonObject json(Call call) {
    try {
      if (Json.parse(call.body()) instanceof JsonObject body) {
        return body;
      }
    } catch (JsonException malformed) {
      throw RefusalException.invalid("Invalid input JSON: " + malformed.getMessage());
    }
    throw RefusalException.invalid("Invalid input JSON: expected an object");
  }

  private static Map<String, String> form(Call call) {
    return Stream.of(call.body().split("&"))
        .map(pair -> pair.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
  }
}
