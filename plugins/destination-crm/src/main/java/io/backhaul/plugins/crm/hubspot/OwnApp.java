package io.backhaul.plugins.crm.hubspot;

import io.backhaul.spi.Json;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.RunContext;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * Tells whether our own credentials created a record, for one run. HubSpot notes the creating app
 * on each record. We learn our app's id from a record that we created, or else by asking.
 */
final class OwnApp {
  static final String SOURCE = "hs_object_source";
  static final String SOURCE_ID = "hs_object_source_id";

  private static final String FACT = "hubspot_app_id";

  private final Auth auth;
  private volatile boolean asked;
  private volatile Optional<String> answered = Optional.empty();

  OwnApp(Auth auth) {
    this.auth = auth;
  }

  void learnFrom(JsonValue created, RunContext run) {
    app(created)
        .filter(id -> !run.recall(FACT).equals(Optional.of(id)))
        .ifPresent(id -> run.remember(FACT, id));
  }

  Optional<Instant> createdByUsAt(JsonValue record, Http http, RunContext run) {
    Optional<String> app = app(record);
    if (app.isEmpty() || !(app.equals(run.recall(FACT)) || app.equals(ask(http)))) {
      return Optional.empty();
    }
    try {
      return Optional.of(Instant.parse(Json.text(record, "createdAt")));
    } catch (DateTimeParseException unknown) {
      return Optional.empty();
    }
  }

  /** Without a lock: two threads that both ask cost less than one that cannot be canceled. */
  private Optional<String> ask(Http http) {
    if (!asked) {
      answered = auth.appId(http);
      asked = true;
    }
    return answered;
  }

  private static Optional<String> app(JsonValue record) {
    return Optional.of(Answers.property(record, SOURCE_ID))
        .filter(id -> !id.isEmpty() && Answers.property(record, SOURCE).equals("INTEGRATION"));
  }
}
