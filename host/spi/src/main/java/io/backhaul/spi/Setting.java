package io.backhaul.spi;

import jakarta.json.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One key of a definition, declared once. Validation, defaults, secret masking and forms all come
 * from this declaration. A setting is optional until {@link #required()} is called.
 *
 * @param description if it starts with "For WORD:", and WORD belongs to a choice among the same
 *     settings, forms show this one only while that word is chosen
 * @param fallback the value that applies when the key is left out
 * @param address whether the value decides where the definition's secrets are sent. When it
 *     changes, a masked secret no longer stands for the stored one
 */
public record Setting(
    String name,
    String description,
    Shape shape,
    boolean mandatory,
    Optional<JsonValue> fallback,
    boolean address) {
  private static final Pattern CREDENTIAL =
      Pattern.compile("(?i)auth|token|secret|passw|pwd|key|cookie|credential|signature");

  /** What a value must look like. */
  public sealed interface Shape {}

  /** Shapes that need no further detail. */
  public enum Plain implements Shape {
    TEXT,
    /** Text that is masked wherever it would be shown. */
    SECRET,
    BOOLEAN,
    /** Such as 500ms, 30s, 10m, 24h or 7d. */
    DURATION,
    /** A list of texts; one text stands for a list of one. */
    TEXTS,
    /** Names and texts. A value is secret if {@link #namesCredential} says so of its name. */
    TEXT_MAP,
    /** Any structure. */
    JSON
  }

  /** A whole number within inclusive bounds. */
  public record Range(long minimum, long maximum) implements Shape {}

  /** One of these words, in any letter case. It reads as it is spelled here. */
  public record Choice(List<String> words) implements Shape {}

  /** Nested settings. */
  public record Group(List<Setting> members) implements Shape {}

  public static Setting of(String name, Shape shape, String description) {
    return new Setting(name, description, shape, false, Optional.empty(), false);
  }

  public static Setting text(String name, String description) {
    return of(name, Plain.TEXT, description);
  }

  public static Setting secret(String name, String description) {
    return of(name, Plain.SECRET, description);
  }

  public static Setting flag(String name, boolean fallback, String description) {
    return of(name, Plain.BOOLEAN, description).orElse(fallback ? JsonValue.TRUE : JsonValue.FALSE);
  }

  public static Setting duration(String name, String description) {
    return of(name, Plain.DURATION, description);
  }

  public static Setting integer(String name, long minimum, long maximum, String description) {
    return of(name, new Range(minimum, maximum), description);
  }

  public static Setting choice(String name, List<String> words, String description) {
    return of(name, new Choice(List.copyOf(words)), description);
  }

  public static Setting group(String name, String description, Setting... members) {
    return of(name, new Group(List.of(members)), description);
  }

  /** Whether a header or property of this name is likely to carry a credential. */
  public static boolean namesCredential(String name) {
    return CREDENTIAL.matcher(name).find();
  }

  public Setting required() {
    return new Setting(name, description, shape, true, fallback, address);
  }

  public Setting asAddress() {
    return new Setting(name, description, shape, mandatory, fallback, true);
  }

  public Setting orElse(String value) {
    return orElse(Json.PROVIDER.createValue(value));
  }

  public Setting orElse(long value) {
    return orElse(Json.PROVIDER.createValue(value));
  }

  public Setting orElse(JsonValue value) {
    return new Setting(name, description, shape, mandatory, Optional.of(value), address);
  }
}
