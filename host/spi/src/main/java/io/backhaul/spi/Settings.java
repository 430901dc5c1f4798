package io.backhaul.spi;

import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;

/**
 * Values that have passed their {@link Setting} declarations, with defaults filled in. Immutable.
 * Reading a key that has neither a value nor a default throws, so ask {@link #has} first.
 */
public final class Settings {
  private final JsonObject values;
  private final List<Setting> declared;

  public Settings(List<Setting> declared, JsonObject values) {
    this.values = values;
    this.declared = List.copyOf(declared);
  }

  /** Whether the user gave this key. A default does not count. */
  public boolean has(String name) {
    return values.containsKey(name);
  }

  public JsonValue json(String name) {
    return find(name).orElseThrow(() -> new NoSuchElementException(name + " is not set"));
  }

  public String text(String name) {
    return ((JsonString) json(name)).getString();
  }

  public Optional<String> optionalText(String name) {
    return find(name).map(value -> ((JsonString) value).getString());
  }

  public Secret secret(String name) {
    return new Secret(text(name));
  }

  public int integer(String name) {
    return ((JsonNumber) json(name)).intValueExact();
  }

  public boolean flag(String name) {
    return JsonValue.TRUE.equals(json(name));
  }

  public Duration duration(String name) {
    return Durations.parse(text(name)).orElseThrow();
  }

  /** Empty when the key is left out. */
  public List<String> texts(String name) {
    JsonValue value = find(name).orElse(JsonValue.EMPTY_JSON_ARRAY);
    return value instanceof JsonString single
        ? List.of(single.getString())
        : value.asJsonArray().getValuesAs(JsonString::getString);
  }

  /** In the user's order, and empty when the key is left out. */
  public Map<String, String> textMap(String name) {
    Map<String, String> texts = new LinkedHashMap<>();
    object(name).forEach((key, value) -> texts.put(key, ((JsonString) value).getString()));
    return texts;
  }

  /** A group that is left out reads as its members' defaults. */
  public Settings group(String name) {
    return new Settings(((Setting.Group) declaration(name).shape()).members(), object(name));
  }

  private JsonObject object(String name) {
    return find(name).orElse(JsonValue.EMPTY_JSON_OBJECT).asJsonObject();
  }

  private Optional<JsonValue> find(String name) {
    return Optional.ofNullable(values.get(name)).or(() -> declaration(name).fallback());
  }

  private Setting declaration(String name) {
    return declared.stream()
        .filter(setting -> setting.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(name + " is not a declared setting"));
  }

  /** Names only, since values may be secret. */
  @Override
  public String toString() {
    return "Settings" + values.keySet();
  }
}
