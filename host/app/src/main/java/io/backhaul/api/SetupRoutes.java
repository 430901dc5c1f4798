package io.backhaul.api;

import io.backhaul.access.Role;
import io.backhaul.definition.Definitions;
import io.backhaul.definition.Kind;
import io.backhaul.definition.Pipeline;
import io.backhaul.host.Host;
import io.backhaul.run.Plan;
import io.backhaul.run.Tested;
import io.backhaul.run.Trials;
import io.backhaul.setup.Preview;
import io.backhaul.setup.Types;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.RemoteField;
import io.backhaul.spi.destination.RemoteObject;
import io.backhaul.spi.source.Listed;
import io.backhaul.spi.source.Model;
import io.backhaul.spi.source.Source;
import io.backhaul.sync.Scope;
import io.backhaul.warehouse.Warehouse;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.HttpResponseException;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looking at sources and destinations, and trying out drafts: definitions that are not saved. */
final class SetupRoutes {
  /** One of the two. */
  record ModelRequest(Optional<String> table, Optional<String> query) {}

  /** A draft as it would be saved, with its secrets masked. */
  record ValidDraft(JsonObject definition, String yaml) {}

  private static final Rule ADMIN = Rule.role(Role.ADMIN);
  private static final Rule EDITOR = Rule.onConnection(Role.EDITOR);
  private static final Rule READER = Rule.onSource(Role.EDITOR).withData();
  private static final String GIVEN_DATA = ", given data access to its old and new source";
  private static final Rule ANY_EDITOR = Rule.role(Role.EDITOR);
  private static final Parameter<String> OBJECT =
      Parameter.requiredText("object", "The name of one of the destination's objects.");

  private final Host host;

  SetupRoutes(Host host) {
    this.host = host;
  }

  List<Route> routes() {
    return List.of(
        Route.get("/types", Rule.role(Role.VIEWER), "List the keys of every type of definition")
            .answers(Types.class, call -> Types.of(host.plugins())),
        Route.get("/sources/{id}/tables", READER, "List the tables and views that it can read")
            .lists(Listed.class, this::tables),
        Route.post("/sources/{id}/preview", READER, "Show the start of a table or a query")
            .takes(ModelRequest.class)
            .audited("rows.previewed")
            .answers(Preview.class, this::preview),
        Route.get("/destinations/{id}/objects", ANY_EDITOR, "List the kinds of record that it has")
            .lists(RemoteObject.class, call -> Page.whole(host.trials().objects(call.id()))),
        Route.get("/destinations/{id}/fields", ANY_EDITOR, "List the fields of one of its objects")
            .with(OBJECT)
            .lists(
                RemoteField.class,
                call -> Page.whole(host.trials().fields(call.id(), call.get(OBJECT)))),
        validate(Kind.SOURCE, ADMIN),
        validate(Kind.DESTINATION, ADMIN),
        validate(Kind.CONNECTION, EDITOR),
        draft(Kind.SOURCE, "/check", ADMIN, "Try out a source without saving it")
            .audited("source.tried")
            .answers(
                Trials.Finding.class,
                call -> host.trials().check(as(call).source(call.id(), body(call)))),
        draft(Kind.DESTINATION, "/check", ADMIN, "Try out a destination without saving it")
            .audited("destination.tried")
            .answers(
                Trials.Finding.class,
                call -> host.trials().check(as(call).destination(call.id(), body(call)))),
        draft(Kind.CONNECTION, "/payload", EDITOR, "Show the requests for a draft's first rows")
            .audited("rows.previewed")
            .lists(Plan.Sample.class, call -> Page.whole(host.trials().payload(pipeline(call)))),
        draft(Kind.CONNECTION, "/plan", EDITOR, "Show what a draft's next run would do")
            .audited("rows.previewed")
            .answers(Plan.class, call -> host.trials().plan(pipeline(call), Scope.NORMAL)),
        draft(Kind.CONNECTION, "/test-row", EDITOR, "Really send one row of a draft's next run")
            .audited("row.tested")
            .answers(Tested.class, call -> host.trials().sendOne(pipeline(call))));
  }

  private Route validate(Kind kind, Rule rule) {
    return draft(kind, "", rule, "Validate a %s without saving it".formatted(kind.word()))
        .answers(
            ValidDraft.class,
            call -> {
              JsonObject masked = as(call).validate(kind, call.id(), body(call));
              return new ValidDraft(masked, Definitions.yaml(kind, Map.of(call.id(), masked)));
            });
  }

  private static Route.Draft draft(Kind kind, String action, Rule rule, String summary) {
    return Route.post(
            "/" + kind.plural() + "/{id}/draft" + action,
            rule,
            summary + (kind == Kind.CONNECTION ? GIVEN_DATA : ""))
        .takes(DefinitionRoutes.shape(kind));
  }

  private Page<Listed> tables(Call call) {
    try (Warehouse session = Warehouse.open(host.definitions().source(call.id()).warehouse())) {
      return Page.whole(session.tables());
    }
  }

  private Preview preview(Call call) {
    ModelRequest asked = call.body(ModelRequest.class);
    if (asked.table().isPresent() == asked.query().isPresent()) {
      throw new BadRequestResponse("Give either 'table' or 'query'.");
    }
    Model model =
        asked
            .table()
            .<Model>map(name -> new Model.Table(name.strip()))
            .orElseGet(() -> new Model.Query(asked.query().orElseThrow()));
    Source source = host.definitions().source(call.id()).warehouse();
    try (Warehouse session = Warehouse.open(source)) {
      try {
        return Preview.of(session, model);
      } catch (SyncException e) {
        // The source has let us in, so the fault is the model's. The message may quote a value.
        call.begin();
        throw new HttpResponseException(422, String.valueOf(e.getMessage()));
      }
    }
  }

  private Pipeline pipeline(Call call) {
    return as(call).pipeline(call.id(), body(call));
  }

  private Definitions as(Call call) {
    return host.definitions().by(call.caller());
  }

  private static JsonObject body(Call call) {
    return DefinitionRoutes.definition(call);
  }
}
