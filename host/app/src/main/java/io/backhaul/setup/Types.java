package io.backhaul.setup;

import io.backhaul.definition.Definitions;
import io.backhaul.definition.Kind;
import io.backhaul.json.Records;
import io.backhaul.plugin.Plugins;
import io.backhaul.spi.Setting;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Optional;

/** Every key that a definition can have, as the plugins and the host declare them. */
public record Types(List<Type> sources, List<Type> destinations, HostKeys host) {
  /**
   * A plugin's type.
   *
   * @param target the keys of a connection's target; none for a source
   */
  public record Type(String name, List<Key> settings, List<Key> target) {}

  /** The keys that a definition has whatever its type. */
  public record HostKeys(List<Key> sources, List<Key> destinations, List<Key> connections) {}

  /**
   * A {@link Setting}.
   *
   * @param shape integer, choice, group, or the word of a {@link Setting.Plain}
   */
  public record Key(
      String name,
      String description,
      String shape,
      boolean required,
      Optional<JsonValue> fallback,
      boolean address,
      Optional<Setting.Range> range,
      List<String> choices,
      List<Key> members) {}

  public static Types of(Plugins plugins) {
    return new Types(
        plugins.sourceTypes().stream()
            .map(it -> new Type(it.name(), keys(it.settings()), List.of()))
            .toList(),
        plugins.destinationTypes().stream()
            .map(it -> new Type(it.name(), keys(it.settings()), keys(it.targetSettings())))
            .toList(),
        new HostKeys(
            keys(Definitions.hostKeys(Kind.SOURCE)),
            keys(Definitions.hostKeys(Kind.DESTINATION)),
            keys(Definitions.hostKeys(Kind.CONNECTION))));
  }

  static List<Key> keys(List<Setting> settings) {
    return settings.stream().map(Types::key).toList();
  }

  private static Key key(Setting setting) {
    Setting.Shape shape = setting.shape();
    return new Key(
        setting.name(),
        setting.description(),
        word(shape),
        setting.mandatory(),
        setting.fallback(),
        setting.address(),
        shape instanceof Setting.Range range ? Optional.of(range) : Optional.empty(),
        shape instanceof Setting.Choice choice ? choice.words() : List.of(),
        shape instanceof Setting.Group group ? keys(group.members()) : List.of());
  }

  private static String word(Setting.Shape shape) {
    if (shape instanceof Setting.Plain plain) {
      return Records.word(plain);
    }
    if (shape instanceof Setting.Range) {
      return "integer";
    }
    return shape instanceof Setting.Choice ? "choice" : "group";
  }
}
