package io.backhaul.definition;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import io.backhaul.spi.Settings;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** One definition's values, validated and completed from what is stored under its id. */
final class Form {
  static final Setting ENABLED = Setting.flag("enabled", true, "Whether runs may start.");

  private final Place place;
  private final List<Setting> declared;
  private final JsonObject values;
  private final Set<String> failed = new HashSet<>();

  /** Reports every value that does not fit its declaration. Adds the key {@code enabled}. */
  Form(Place place, List<Setting> settings, Optional<Document> stored) {
    this.place = place;
    declared = Stream.concat(settings.stream(), Stream.of(ENABLED)).toList();
    JsonObject before = stored.map(Document::revealed).orElse(JsonValue.EMPTY_JSON_OBJECT);
    JsonObject given = Validator.check(place, declared, failed::add);
    boolean enabled = given.getBoolean(ENABLED.name(), before.getBoolean(ENABLED.name(), true));
    values =
        Json.PROVIDER
            .createObjectBuilder(new Secrets(declared, given).restored(before, place))
            .add(ENABLED.name(), enabled)
            .build();
  }

  Place at(String name) {
    return place.child(name);
  }

  /** A value that has failed reads as if it were left out. */
  Settings settings() {
    return new Settings(declared, values);
  }

  boolean failed(String name) {
    return failed.contains(name);
  }

  boolean enabled() {
    return values.getBoolean(ENABLED.name());
  }

  /** Hands a plugin its own settings, unless one of them has failed. */
  <T> Optional<T> configure(List<Setting> own, Function<Settings, T> plugin) {
    if (own.stream().map(Setting::name).anyMatch(failed::contains)) {
      return Optional.empty();
    }
    JsonObjectBuilder part = Json.object();
    own.stream()
        .map(Setting::name)
        .filter(values::containsKey)
        .forEach(name -> part.add(name, values.get(name)));
    Settings settings = new Settings(own, part.build());
    return place.attempt(() -> plugin.apply(settings));
  }

  List<Secret> secrets() {
    return new Secrets(declared, values).list();
  }

  Document document() {
    return new Document(values, new Secrets(declared, values).masked());
  }
}
