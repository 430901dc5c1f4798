package io.backhaul.definition;

import io.backhaul.json.Records;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import io.backhaul.sync.HttpUrl;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The keys of an alert. */
final class AlertKeys {
  private static final List<String> EVENTS =
      Stream.of(AlertDefinition.Event.values()).map(Records::word).toList();

  static final List<Setting> SETTINGS =
      List.of(
          Setting.choice(
                  "type",
                  Stream.of(AlertDefinition.Format.values()).map(Records::word).toList(),
                  "The form of its messages.")
              .required(),
          Setting.secret("url", "Where messages are posted.").required(),
          Setting.of(
                  "events",
                  Setting.Plain.TEXTS,
                  "Which of these it reports: " + String.join(", ", EVENTS) + ".")
              .orElse(Records.toJson(EVENTS)),
          Setting.of(
              "connections",
              Setting.Plain.TEXTS,
              "The connections that it watches. Default: all."));

  private AlertKeys() {}

  /**
   * Reports every mistake.
   *
   * @param resolve reports an id that no connection has
   */
  static Document review(Place place, Optional<Document> stored, Consumer<Place> resolve) {
    Form form = new Form(place, SETTINGS, stored);
    Settings settings = form.settings();
    if (settings
        .optionalText("url")
        .filter(url -> !url.equals(Secret.MASK) && HttpUrl.parse(url).isEmpty())
        .isPresent()) {
      form.at("url")
          .report("Expected an http:// or https:// URL, with no user or password before its host.");
    }
    List<String> events = words(settings, "events");
    if (!EVENTS.containsAll(events) || events.stream().allMatch("recovered"::equals)) {
      form.at("events")
          .report("Expected one or more of failed, held and rejected, with or without recovered.");
    }
    List<String> connections = words(settings, "connections");
    if (settings.has("connections") && (connections.isEmpty() || connections.contains(""))) {
      form.at("connections")
          .report("Expected ids of connections. Leave the key out to watch them all.");
    }
    // One that was deleted since must not keep the alert from being saved as it is.
    List<String> known = stored.map(it -> read("", it).connections()).orElse(List.of());
    Place list = form.at("connections");
    connections.stream()
        .filter(id -> !known.contains(id))
        .map(id -> new Node.Scalar(list.node().line(), Node.Type.TEXT, id))
        .forEach(id -> resolve.accept(new Place(list.problems(), list.key(), id)));
    return form.document();
  }

  static AlertDefinition read(String id, Document stored) {
    Settings settings = new Settings(SETTINGS, stored.revealed());
    return new AlertDefinition(
        id,
        stored.revealed().getBoolean(Form.ENABLED.name()),
        Records.constant(settings.text("type"), AlertDefinition.Format.class),
        new Secret(settings.text("url").strip()),
        words(settings, "events").stream()
            .map(it -> Records.constant(it, AlertDefinition.Event.class))
            .toList(),
        words(settings, "connections"));
  }

  private static List<String> words(Settings settings, String key) {
    return settings.texts(key).stream().map(it -> it.strip().toLowerCase(Locale.ROOT)).toList();
  }
}
