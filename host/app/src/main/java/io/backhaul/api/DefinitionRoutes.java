package io.backhaul.api;

import io.backhaul.access.Caller;
import io.backhaul.access.Role;
import io.backhaul.definition.Definitions;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Saved;
import io.backhaul.host.Host;
import io.backhaul.spi.Json;
import io.backhaul.spi.Setting;
import io.javalin.http.ForbiddenResponse;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The definitions of one kind. The definitions layer checks data access on a change. */
final class DefinitionRoutes {
  private enum Format {
    JSON,
    YAML
  }

  /** The answer to deleting a connection: what had to be left behind, if anything. */
  record Deletion(Optional<String> note) {}

  static final String YAML = "application/yaml";
  private static final Parameter<Format> FORMAT =
      Parameter.choice("format", Format.JSON, "YAML is a file that 'backhaul apply' accepts.");

  private final Host host;
  private final Kind kind;

  DefinitionRoutes(Host host, Kind kind) {
    this.host = host;
    this.kind = kind;
  }

  List<Route> routes() {
    boolean connection = kind == Kind.CONNECTION;
    String all = "/" + kind.plural();
    String one = all + "/{id}";
    Rule list = Rule.role(reader());
    Rule read = connection ? Rule.onConnection(Role.VIEWER) : list;
    Rule write = connection ? Rule.onConnection(Role.EDITOR) : Rule.role(Role.ADMIN);
    Schemas.Shape shape = shape(kind);
    return List.of(
        Route.get(all, list, "List " + kind.plural())
            .with(FORMAT)
            .sends(Map.of(Route.JSON, Schemas.page(shape), YAML, Schemas.TEXT), this::list),
        Route.get(one, read, "Show one %s, with its secrets masked".formatted(kind.word()))
            .with(FORMAT)
            .sends(Map.of(Route.JSON, shape, YAML, Schemas.TEXT), this::show),
        Route.put(
                one,
                write,
                connection
                    ? "Create or replace a connection, given data access to its old and new source"
                    : "Create or replace one " + kind.word())
            .takes(shape)
            .status(200, 201)
            .sends(Map.of(Route.JSON, shape), this::put),
        connection
            ? Route.delete(one, write.withData(), "Delete a connection and its state")
                .answers(
                    Deletion.class,
                    call -> new Deletion(host.states().delete(call.id(), call.caller())))
            : Route.delete(
                    one, write, "Delete one %s, unless a connection uses it".formatted(kind.word()))
                .does(call -> host.definitions().by(call.caller()).delete(kind, call.id())));
  }

  static Schemas.Shape shape(Kind kind) {
    List<Setting> keys = new ArrayList<>(Definitions.hostKeys(kind));
    keys.add(0, Setting.text("id", "The id in the path. It may be left out."));
    return Schemas.definition(kind.name().charAt(0) + kind.word().substring(1), keys);
  }

  private void list(Call call) {
    Map<String, JsonValue> visible = new LinkedHashMap<>(host.definitions().list(kind));
    visible.keySet().removeIf(visibleTo(call.caller()).negate());
    if (call.get(FORMAT) == Format.YAML) {
      call.send(YAML, Definitions.yaml(kind, visible));
    } else {
      call.json(
          Page.whole(
              visible.entrySet().stream()
                  .map(it -> withId(it.getKey(), it.getValue().asJsonObject()))
                  .toList()));
    }
  }

  private void show(Call call) {
    if (!visibleTo(call.caller()).test(call.id())) {
      throw new ForbiddenResponse(
          "None of the connections that %s is limited to uses this %s."
              .formatted(call.caller().name(), kind.word()));
    }
    JsonObject definition = host.definitions().get(kind, call.id());
    if (call.get(FORMAT) == Format.YAML) {
      call.send(YAML, Definitions.yaml(kind, Map.of(call.id(), definition)));
    } else {
      call.json(withId(call.id(), definition));
    }
  }

  /** The body, which may repeat the id as an answer does. */
  static JsonObject definition(Call call) {
    JsonObject body = call.body();
    if (body.containsKey("id") && !body.getString("id", "").equals(call.id())) {
      throw Parameter.expected("id", "the id in the path, or nothing,");
    }
    return Json.PROVIDER.createObjectBuilder(body).remove("id").build();
  }

  private void put(Call call) {
    Saved saved = host.definitions().by(call.caller()).put(kind, call.id(), definition(call));
    if (saved.effect() == Saved.Effect.CREATED) {
      call.http().status(201);
    }
    call.json(withId(call.id(), host.definitions().get(kind, call.id())));
  }

  /** A limited caller sees its connections, and the sources and destinations that they use. */
  Predicate<String> visibleTo(Caller caller) {
    if (!caller.has(reader())) {
      return id -> false;
    }
    if (kind == Kind.CONNECTION || kind == Kind.ALERT || caller.grant().connections().isEmpty()) {
      return caller::seesConnection;
    }
    return host.definitions().list(Kind.CONNECTION).entrySet().stream()
            .filter(it -> caller.seesConnection(it.getKey()))
            .map(it -> it.getValue().asJsonObject().getString(kind.word()).strip())
            .collect(Collectors.toSet())
        ::contains;
  }

  private Role reader() {
    return switch (kind) {
      case CONNECTION -> Role.VIEWER;
      case SOURCE, DESTINATION -> Role.EDITOR;
      case ALERT -> Role.ADMIN;
    };
  }

  private static JsonObject withId(String id, JsonObject definition) {
    return Json.object()
        .add("id", id)
        .addAll(Json.PROVIDER.createObjectBuilder(definition))
        .build();
  }
}
