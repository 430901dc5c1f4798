package io.backhaul.plugins.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.backhaul.spi.InvalidSettingsException;
import io.backhaul.spi.InvalidSettingsException.Mistake;
import io.backhaul.spi.Json;
import io.backhaul.spi.Settings;
import io.backhaul.spi.destination.Change;
import io.backhaul.spi.destination.Destination;
import io.backhaul.spi.destination.Operation;
import io.backhaul.spi.destination.RunContext;
import io.backhaul.spi.destination.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the host would hand to the plugin. JSON is written with single quotes for double ones. */
final class Given {
  private static final HttpDestinationType TYPE = new HttpDestinationType();

  private Given() {}

  static String json(String quoted) {
    return quoted.replace('\'', '"');
  }

  static Destination destination(String settings) {
    return TYPE.configure(new Settings(TYPE.settings(), Json.parse(json(settings)).asJsonObject()));
  }

  static Target target(Destination destination, String settings) {
    return destination.target(
        new Settings(TYPE.targetSettings(), Json.parse(json(settings)).asJsonObject()));
  }

  /** For tests that send nothing. */
  static Target target(String settings) {
    return target(destination("{'base_url':'http://127.0.0.1/api'}"), settings);
  }

  static Change insert(String key, String row) {
    return new Row(key, Operation.INSERT, 0, false, json(row));
  }

  static Change change(Operation operation, String key, String row) {
    return new Row(key, operation, 0, true, json(row));
  }

  /** An insert whose field v holds exactly this text. */
  static Change holding(String key, String value) {
    return new Row(
        key, Operation.INSERT, 0, false, Json.write(Json.object().add("v", value).build()));
  }

  static List<String> mistakes(Runnable action) {
    return catchThrowableOfType(InvalidSettingsException.class, action::run).mistakes().stream()
        .map(Mistake::key)
        .toList();
  }

  record Row(String key, Operation operation, int position, boolean mayExist, String text)
      implements Change {
    @Override
    public byte[] json() {
      return text.getBytes(UTF_8);
    }
  }

  static final class Run implements RunContext {
    final List<String> remembered = new ArrayList<>();
    private final String id;
    private final Map<String, String> facts;

    Run() {
      this("run1", new HashMap<>());
    }

    private Run(String id, Map<String, String> facts) {
      this.id = id;
      this.facts = facts;
    }

    Run next() {
      return new Run(id + "1", facts);
    }

    @Override
    public String runId() {
      return id;
    }

    @Override
    public Instant startedAt() {
      return Instant.parse("2026-03-01T10:00:00Z");
    }

    @Override
    public Optional<String> recall(String name) {
      return Optional.ofNullable(facts.get(name));
    }

    @Override
    public void remember(String name, String value) {
      remembered.add(name);
      facts.put(name, value);
    }
  }
}
