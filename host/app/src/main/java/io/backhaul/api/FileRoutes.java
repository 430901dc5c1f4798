package io.backhaul.api;

import static java.util.Objects.requireNonNull;

import io.backhaul.access.Role;
import io.backhaul.definition.DefinitionFile;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Saved;
import io.backhaul.host.Host;
import io.backhaul.run.Trials;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.NotFoundResponse;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Definitions of all kinds together, as the command line's apply, get and check take them. */
final class FileRoutes {
  /** A file of 4 MB grows when each of its values is given a line. */
  private static final int MOST_BYTES = 16 << 20;

  private static final Parameter<Optional<String>> ID =
      Parameter.text("id", "Only the definitions of this id.");

  private final Host host;

  FileRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        Route.get(
                "/definitions",
                Rule.role(Role.VIEWER),
                "Show the definitions that you may see, as one file")
            .with(ID)
            .sends(Map.of(DefinitionRoutes.YAML, Schemas.TEXT), this::show),
        Route.post(
                "/definitions",
                Rule.role(Role.EDITOR),
                "Apply a file that 'backhaul apply --server' has read, all or nothing")
            .takes(Schemas.OBJECT)
            .lists(Saved.class, this::apply),
        Route.post(
                "/definitions/check",
                Rule.role(Role.EDITOR),
                "Try definitions out. All but one connection needs an admin")
            .with(ID)
            .answers(TrialRoutes.Check.class, this::check));
  }

  private void show(Call call) {
    Map<Kind, Predicate<String>> visible = new EnumMap<>(Kind.class);
    for (Kind kind : Kind.values()) {
      visible.put(kind, new DefinitionRoutes(host, kind).visibleTo(call.caller()));
    }
    Optional<String> only = call.get(ID);
    if (only.isPresent()
        && !call.caller().has(Role.ADMIN)
        && visible.entrySet().stream()
            .noneMatch(
                it ->
                    it.getValue().test(only.get())
                        && host.definitions().ids(it.getKey()).contains(only.get()))) {
      throw new NotFoundResponse(
          "No definition that %s may see has this id.".formatted(call.caller().name()));
    }
    call.send(
        DefinitionRoutes.YAML,
        host.definitions().yaml(only, (kind, id) -> requireNonNull(visible.get(kind)).test(id)));
  }

  private Page<Saved> apply(Call call) {
    DefinitionFile file =
        DefinitionFile.fromJson(Input.body(call.http().req(), MOST_BYTES))
            .orElseThrow(
                () ->
                    new BadRequestResponse(
                        "This takes what 'backhaul apply --server' sends. To send JSON, PUT each definition."));
    return Page.whole(host.definitions().by(call.caller()).apply(file));
  }

  private TrialRoutes.Check check(Call call) {
    List<Trials.Finding> findings = new ArrayList<>();
    Optional<String> id = call.get(ID);
    if (id.isEmpty() || call.caller().has(Role.ADMIN)) {
      call.caller().require(Role.ADMIN);
      return new TrialRoutes.Check(host.trials().check(id, findings::add), findings);
    }
    call.caller().requireConnection(id.get());
    call.caller().requireData(call.source(id.get()));
    return new TrialRoutes.Check(
        host.trials().check(Kind.CONNECTION, id.get(), findings::add), findings);
  }
}
