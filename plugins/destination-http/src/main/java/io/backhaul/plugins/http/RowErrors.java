package io.backhaul.plugins.http;

import io.backhaul.spi.Json;
import io.backhaul.spi.Mistakes;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Outcome;
import io.backhaul.spi.destination.Outcomes;
import io.backhaul.spi.destination.Response;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds each row's own outcome in an answer whose status is a success. */
final class RowErrors {
  static final int MULTI_STATUS = 207;

  static final Setting SETTING =
      Setting.group(
          "row_errors",
          "Where a 2xx answer reports the rows that failed. Dots nest, and . is the whole value.",
          Setting.text("path", "Where the list is in the answer."),
          Setting.text("key", "Where an entry names its row."),
          Setting.text("field", "The mapped field that key gives, if it is not the primary key."),
          Setting.text("index", "Where an entry gives its row's position in the request."),
          Setting.integer("first_index", 0, 1, "The position of the first row.").orElse(0),
          Setting.text(
              "message", "Where an entry gives the reason. The default is the whole entry."),
          Setting.text("code", "Where an entry gives its code. The default is the HTTP status."),
          Setting.text(
              "status", "Where an entry says how its row fared, if the list has every row."),
          Setting.of("success", Setting.Plain.TEXTS, "The values of status that mean delivered."));

  /** JSONPath, JSON Pointer or jq would find nothing here, which would read as no errors. */
  private static final Pattern OTHER_SYNTAX = Pattern.compile("^(\\$$|\\$\\.|/|\\..)|[\\[*{]");

  private final String path;
  private final Optional<String> naming;
  private final boolean byIndex;
  private final int firstIndex;
  private final Optional<String> field;
  private final Optional<String> message;
  private final Optional<String> code;
  private final Optional<String> status;
  private final List<String> success;

  RowErrors(Settings settings, boolean batched, Mistakes mistakes) {
    this.path = name(settings, "path").orElse("");
    this.byIndex = settings.has("index");
    this.naming = name(settings, byIndex ? "index" : "key");
    this.firstIndex = settings.integer("first_index");
    this.field = name(settings, "field");
    this.message = name(settings, "message");
    this.code = name(settings, "code");
    this.status = name(settings, "status");
    this.success = settings.texts("success");
    if (path.isEmpty()) {
      mistakes.at("path").add("is required: where the list is in the answer, such as errors");
    }
    for (String key : List.of("path", "key", "index", "message", "code", "status")) {
      if (name(settings, key).filter(name -> OTHER_SYNTAX.matcher(name).find()).isPresent()) {
        mistakes
            .at(key)
            .add("expected names joined by dots, such as data.errors, or . for the whole value");
      }
    }
    if (byIndex && settings.has("key")) {
      mistakes.at("index").add("cannot be used with key. Keep one of them");
    } else if (batched && naming.isEmpty()) {
      mistakes.add("needs key or index, to tell which row of a batch an entry is about");
    }
    if (field.isPresent() && !settings.has("key")) {
      mistakes.at("field").add("needs key, which says where an entry gives this field");
    }
    if (status.isPresent() == success.isEmpty()) {
      mistakes
          .at(status.isPresent() ? "success" : "status")
          .add("is required, as status and success go together");
    }
  }

  Optional<String> field() {
    return field;
  }

  /** The changes are those of the request, in its order. */
  Outcomes read(Response answer, List<Change> sent) {
    Optional<List<JsonValue>> entries = entries(answer);
    if (entries.isEmpty()) {
      String problem =
          answer.truncated()
              ? "is too long to read. Lower batch_size"
              : "is not the JSON that row_errors describes: " + answer.text();
      return new Outcomes.All(Answers.unconfirmed(answer, "The answer " + problem));
    }
    Outcome unmentioned = Outcome.DELIVERED;
    if (status.isPresent()) {
      unmentioned = Answers.unconfirmed(answer, "The answer says nothing of this row");
    } else if (entries.get().isEmpty() && answer.status() == MULTI_STATUS) {
      unmentioned =
          Answers.unconfirmed(
              answer,
              "The answer is 207 Multi-Status, but has nothing at row_errors.path: "
                  + answer.text());
    }
    return entries.get().isEmpty()
        ? new Outcomes.All(unmentioned)
        : match(entries.get(), sent, unmentioned, answer);
  }

  private Outcomes match(
      List<JsonValue> entries, List<Change> sent, Outcome unmentioned, Response answer) {
    Map<String, List<Change>> named = byName(sent);
    Map<String, Outcome> byEntry = new HashMap<>();
    Optional<JsonValue> stray = Optional.empty();
    for (JsonValue entry : entries) {
      String name = text(entry, naming);
      if (name.isEmpty() && sent.size() == 1) {
        name = named.keySet().iterator().next();
      }
      Outcome outcome = outcome(entry, answer);
      if (named.containsKey(name) && (!name.isEmpty() || sent.size() == 1)) {
        byEntry.merge(
            name, outcome, (first, next) -> first instanceof Outcome.Delivered ? next : first);
      } else if (stray.isEmpty() && !(outcome instanceof Outcome.Delivered)) {
        stray = Optional.of(entry);
      }
    }
    Optional<Outcome> doubt =
        stray.map(
            entry ->
                Answers.unconfirmed(
                    answer,
                    "The answer has an error that row_errors matches to no row: "
                        + Json.text(entry)));
    IdentityHashMap<Change, Outcome> outcomes = new IdentityHashMap<>();
    for (Map.Entry<String, List<Change>> rows : named.entrySet()) {
      Outcome outcome = byEntry.getOrDefault(rows.getKey(), unmentioned);
      if (rows.getValue().size() > 1 && byEntry.containsKey(rows.getKey())) {
        outcome =
            Answers.unconfirmed(
                answer,
                "The answer names '%s', which several rows of the request share"
                    .formatted(rows.getKey()));
      } else if (!(outcome instanceof Outcome.Rejected)) {
        outcome = doubt.orElse(outcome);
      }
      for (Change change : rows.getValue()) {
        outcomes.put(change, outcome);
      }
    }
    return new Outcomes.Each(outcomes);
  }

  /** Empty if the answer cannot be read. APIs often leave the list out when nothing failed. */
  private Optional<List<JsonValue>> entries(Response answer) {
    if (answer.body().length == 0 && !answer.truncated()) {
      return Optional.of(List.of());
    }
    return answer
        .json()
        .filter(
            content ->
                content instanceof JsonObject || (content instanceof JsonArray && path.equals(".")))
        .map(content -> Fields.find(content, path))
        .map(RowErrors::asList);
  }

  private static List<JsonValue> asList(JsonValue found) {
    if (found instanceof JsonArray array) {
      return array;
    }
    return Set.of("", "{}", "false").contains(Json.text(found)) ? List.of() : List.of(found);
  }

  private Map<String, List<Change>> byName(List<Change> sent) {
    Map<String, List<Change>> named = new HashMap<>();
    for (int at = 0; at < sent.size(); at++) {
      Change change = sent.get(at);
      String name =
          byIndex
              ? Integer.toString(at + firstIndex)
              : field.map(it -> Json.text(Fields.find(change.row(), it))).orElseGet(change::key);
      named.computeIfAbsent(name, absent -> new ArrayList<>()).add(change);
    }
    return named;
  }

  private Outcome outcome(JsonValue entry, Response answer) {
    if (status.isPresent() && success.contains(text(entry, status))) {
      return Outcome.DELIVERED;
    }
    String ownCode = text(entry, code);
    String reason = text(entry, message);
    return new Outcome.Rejected(
        ownCode.isEmpty() ? Integer.toString(answer.status()) : ownCode,
        reason.isEmpty() ? Json.text(entry) : reason);
  }

  private static String text(JsonValue entry, Optional<String> name) {
    return name.map(it -> Json.text(Fields.find(entry, it))).orElse("");
  }

  private static Optional<String> name(Settings settings, String key) {
    return settings.optionalText(key).map(String::strip);
  }
}
