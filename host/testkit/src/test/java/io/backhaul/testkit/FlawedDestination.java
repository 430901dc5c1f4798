package io.backhaul.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.SyncException;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Credentials;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Http;
import io.backhaul.spi.destination.LargeBatches;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Percent;
import io.backhaul.spi.destination.Request;
import io.backhaul.spi.destination.Response;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A destination for {@link FakeService} that sends a request for each row, with one flaw. */
final class FlawedDestination implements DestinationType, Destination, Target {
  enum Flaw {
    NONE,
    CHANGING_IDENTITY,
    PREVIEW_SENDS,
    FORGETS_LAST_OF_BATCH,
    TRUNCATES_LARGE_BATCH,
    DROPS_NULLS,
    DOUBLES,
    FLATTENS,
    STRIPS_TEXT,
    FORM_ENCODES_KEYS,
    REJECTS_REPEATED_DELETE,
    IGNORES_REPEATED_INSERT,
    HIDES_REFUSAL,
    IGNORES_RETRY_AFTER,
    DELIVERS_ON_5XX,
    REJECTS_ON_5XX,
    DEFERS_ON_5XX,
    REJECTS_LOST_ANSWER,
    RETRIES,
    SHARES_A_BUFFER,
    IGNORES_FORMER_VALUES,
    SKIPS_AND_DELETES,
    SECRET_IN_IDENTITY,
    SECRET_IN_MESSAGE
  }

  private final Flaw flaw;
  private Settings settings;
  private Http kept;
  private volatile Map<Change, Outcome> shared;

  FlawedDestination(Flaw flaw) {
    this.flaw = flaw;
  }

  @Override
  public String name() {
    return "flawed";
  }

  @Override
  public List<Setting> settings() {
    return List.of(Setting.text("url", "Where."), Setting.secret("token", "Who."));
  }

  @Override
  public List<Setting> targetSettings() {
    return List.of();
  }

  @Override
  public Destination configure(Settings given) {
    settings = given;
    return this;
  }

  @Override
  public Credentials signIn(Http http) {
    kept = http;
    return Credentials.fixed(
        Map.of("Authorization", new Secret("Bearer " + settings.text("token"))));
  }

  @Override
  public String check(Http http) {
    if (!http.send(Request.json("GET", URI.create(settings.text("url")), new byte[0]))
        .successful()) {
      throw new SyncException(
          "Refused: " + (flaw == Flaw.SECRET_IN_MESSAGE ? settings.text("token") : "the token"));
    }
    return "signed in";
  }

  @Override
  public Target target(Settings none) {
    return this;
  }

  @Override
  public Map<String, String> identity() {
    return flaw == Flaw.CHANGING_IDENTITY
        ? Map.of("session", UUID.randomUUID().toString())
        : Map.of("account", settings.text(flaw == Flaw.SECRET_IN_IDENTITY ? "token" : "url"));
  }

  @Override
  public Set<Operation> operations() {
    return EnumSet.allOf(Operation.class);
  }

  @Override
  public int batchRows() {
    return 3;
  }

  @Override
  public Optional<LargeBatches> largeBatches() {
    return Optional.of(new LargeBatches(3, 10));
  }

  @Override
  public Optional<String> matchOn() {
    return Optional.of("id");
  }

  @Override
  public boolean tracksRecords() {
    return flaw == Flaw.IGNORES_FORMER_VALUES;
  }

  @Override
  public List<Request> preview(List<Change> batch, RunContext run) {
    if (flaw == Flaw.PREVIEW_SENDS) {
      check(kept);
    }
    return batch.stream().map(this::request).toList();
  }

  @Override
  public Outcomes write(List<Change> batch, Http http, RunContext run) {
    Map<Change, Outcome> own = new HashMap<>();
    shared = own;
    batch.stream()
        .limit(flaw == Flaw.FORGETS_LAST_OF_BATCH ? 2 : 10)
        .limit(flaw == Flaw.TRUNCATES_LARGE_BATCH ? 3 : 10)
        .forEach(change -> own.put(change, send(change, http)));
    return new Outcomes.Each(flaw == Flaw.SHARES_A_BUFFER ? shared : own);
  }

  private Outcome send(Change change, Http http) {
    boolean deletes = change.operation() == Operation.DELETE;
    if (flaw == Flaw.IGNORES_REPEATED_INSERT && change.mayExist()) {
      return Outcome.DELIVERED;
    }
    Response answer;
    try {
      answer = http.send(request(change));
    } catch (SyncException lost) {
      if (flaw == Flaw.REJECTS_LOST_ANSWER) {
        return new Outcome.Rejected("", "No answer");
      }
      throw lost;
    }
    if (flaw == Flaw.RETRIES && answer.status() >= 500) {
      answer = http.send(request(change));
    }
    int status = answer.status();
    if ((deletes && status == 404 && flaw != Flaw.REJECTS_REPEATED_DELETE)
        || (status == 422 && flaw == Flaw.HIDES_REFUSAL)
        || (status >= 500 && flaw == Flaw.DELIVERS_ON_5XX)) {
      return Outcome.DELIVERED;
    }
    if ((status == 429 && flaw == Flaw.IGNORES_RETRY_AFTER)
        || (status >= 500 && flaw == Flaw.DEFERS_ON_5XX)) {
      return new Outcome.Deferred("", "Busy", Duration.ZERO);
    }
    if (deletes && flaw == Flaw.SKIPS_AND_DELETES) {
      return new Outcome.Skipped("Kept");
    }
    return Outcomes.of(answer) instanceof Outcomes.All all
            && !(status >= 500 && flaw == Flaw.REJECTS_ON_5XX)
        ? all.outcome()
        : new Outcome.Rejected(Integer.toString(status), answer.text());
  }

  private Request request(Change change) {
    JsonObjectBuilder row = Json.PROVIDER.createObjectBuilder(change.row());
    JsonValue name = change.row().get("name");
    if (flaw == Flaw.DROPS_NULLS && name.equals(JsonValue.NULL)) {
      row.remove("name");
    } else if (flaw == Flaw.DOUBLES) {
      row.add("amount", change.row().getJsonNumber("amount").doubleValue());
    } else if (flaw == Flaw.FLATTENS || flaw == Flaw.STRIPS_TEXT) {
      row.add("name", Json.text(name).strip());
    }
    String key =
        flaw == Flaw.FORM_ENCODES_KEYS
            ? URLEncoder.encode(change.key(), UTF_8)
            : Percent.encode(change.key());
    return Request.json(
        change.operation() == Operation.DELETE ? "DELETE" : "PUT",
        URI.create(settings.text("url") + "/records/" + key),
        Json.write(row.build()).getBytes(UTF_8));
  }
}
