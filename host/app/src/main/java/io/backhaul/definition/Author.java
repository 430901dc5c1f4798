package io.backhaul.definition;

import static io.backhaul.sql.store.Tables.RUN;

import io.backhaul.access.Audit;
import io.backhaul.access.Caller;
import io.backhaul.access.Role;
import io.backhaul.spi.Settings;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Whoever changes definitions: what they may change now, and the record of what they did. */
record Author(Caller caller, Audit audit) {
  private static final String FAILURES = "failures";

  /** Only an admin says where the host connects. */
  void requireRights(Name name) {
    if (name.kind() == Kind.CONNECTION) {
      caller.requireConnection(name.id());
    } else {
      caller.require(Role.ADMIN);
    }
  }

  /** A connection reads its source, so an edit needs data access to the old one and the new. */
  void requireData(Name name, Optional<Document> before, Optional<Place> draft) {
    if (name.kind() == Kind.CONNECTION) {
      before.map(it -> it.reference(Kind.SOURCE).id()).ifPresent(caller::requireData);
      draft
          .map(it -> it.child("source").word())
          .filter(source -> !source.isEmpty())
          .ifPresent(caller::requireData);
    }
  }

  /** A run that kept only some of its errors would show a breakdown that misleads. */
  static void checkFailures(DSLContext sql, Name name, Document before, Document after, Place at) {
    if (name.kind() != Kind.CONNECTION || failures(before).equals(failures(after))) {
      return;
    }
    for (String run :
        sql.fetchValues(
            RUN.ID,
            DSL.and(
                RUN.CONNECTION_ID.eq(name.id()),
                RUN.STARTED_AT.isNotNull(),
                RUN.FINISHED_AT.isNull(),
                RUN.CANCEL_REQUESTED.isFalse()))) {
      at.child(FAILURES)
          .report(
              "This cannot change during a run. Wait for run %1$s to end, or stop it with 'backhaul cancel %1$s'."
                  .formatted(run));
    }
  }

  /** Names the keys that changed, and never their values. */
  void saved(DSLContext sql, Saved saved, Optional<Document> before, Document after) {
    String detail = before.map(it -> changedKeys(it.revealed(), after.revealed())).orElse("");
    audit.record(
        sql, caller, saved.kind().word() + "." + saved.effect().word(), saved.id(), detail);
  }

  void deleted(DSLContext sql, Name name) {
    audit.record(sql, caller, name.kind().word() + ".deleted", name.id(), "");
  }

  private static String changedKeys(JsonObject before, JsonObject after) {
    return Stream.concat(after.keySet().stream(), before.keySet().stream())
        .distinct()
        .filter(key -> !String.valueOf(before.get(key)).equals(String.valueOf(after.get(key))))
        .collect(Collectors.joining(", "));
  }

  private static List<Object> failures(Document connection) {
    Settings settings =
        new Settings(ConnectionKeys.settings(List.of()), connection.revealed()).group(FAILURES);
    return List.of(settings.flag("retain"), settings.integer("days"));
  }
}
