package io.backhaul.definition;

import io.backhaul.plugin.PluginInfo;
import io.backhaul.plugin.Plugins;
import io.backhaul.plugin.TypeName;
import io.backhaul.spi.Setting;
import io.backhaul.spi.destination.DestinationType;
import io.backhaul.spi.destination.Target;
import io.backhaul.spi.source.SourceType;
import io.backhaul.store.SecretKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Checks definitions against the plugins that are loaded now. Saving and loading both come through
 * here, so a definition that was refused could not have run, and the reverse.
 */
final class Review {
  /** The definition is empty only if a mistake was reported. */
  record OfSource(Document document, Optional<SourceDefinition> definition) {}

  /** The type and the definition are empty only if a mistake was reported. */
  record OfDestination(
      Document document,
      Optional<DestinationType> type,
      Optional<DestinationDefinition> definition) {}

  /** The definition and the target are empty only if a mistake was reported. */
  record OfConnection(
      Document document, Optional<ConnectionDefinition> definition, Optional<Target> target) {}

  private final Plugins plugins;
  private final SecretKey key;

  Review(Plugins plugins, SecretKey key) {
    this.plugins = plugins;
    this.key = key;
  }

  OfSource source(String id, Place place, Optional<Document> stored) {
    Optional<SourceType> type = type(place, Kind.SOURCE, plugins::sourceType);
    if (type.isEmpty()) {
      return new OfSource(untyped(place, List.of()).document(), Optional.empty());
    }
    List<Setting> own = type.get().settings();
    Form form = typed(place, type.get().name(), own, List.of(), stored);
    return new OfSource(
        form.document(),
        form.configure(own, type.get()::configure)
            .map(source -> new SourceDefinition(id, form.enabled(), source, form.secrets())));
  }

  OfDestination destination(String id, Place place, Optional<Document> stored) {
    Optional<DestinationType> type = type(place, Kind.DESTINATION, plugins::destinationType);
    Form form =
        type.map(it -> typed(place, it.name(), it.settings(), DestinationKeys.SETTINGS, stored))
            .orElseGet(() -> untyped(place, DestinationKeys.SETTINGS));
    DestinationDefinition.Limits limits = DestinationKeys.limits(form, type);
    Optional<String> authorities = DestinationKeys.caCertificate(form);
    Document document = form.document();
    return new OfDestination(
        document,
        type,
        type.flatMap(it -> form.configure(it.settings(), it::configure))
            .map(
                service ->
                    new DestinationDefinition(
                        id,
                        form.settings().text("type"),
                        form.enabled(),
                        key.digest(document.json()),
                        service,
                        form.secrets(),
                        limits,
                        authorities)));
  }

  /** Checks as much of the target as the state of its destination allows. */
  OfConnection connection(
      String id, Place place, Optional<Document> stored, Optional<OfDestination> destination) {
    Optional<List<Setting>> declared =
        destination.flatMap(OfDestination::type).map(DestinationType::targetSettings);
    ConnectionForm form = new ConnectionForm(place, declared, stored);
    return new OfConnection(
        form.document(),
        form.definition(id),
        destination
            .flatMap(OfDestination::definition)
            .flatMap(it -> form.target(it.service(), declared.orElseThrow())));
  }

  private static Form typed(
      Place place, String type, List<Setting> own, List<Setting> host, Optional<Document> stored) {
    Setting chosen = Setting.choice("type", List.of(type), "The plugin's type.").asAddress();
    return new Form(
        place, Stream.of(List.of(chosen), own, host).flatMap(List::stream).toList(), stored);
  }

  /** Without a plugin, only the host's keys can be judged. */
  private static Form untyped(Place place, List<Setting> host) {
    List<String> names = host.stream().map(Setting::name).toList();
    return new Form(place.keeping(names::contains), host, Optional.empty());
  }

  private <T> Optional<T> type(Place place, Kind kind, Function<String, Optional<T>> lookup) {
    Place type = place.child("type");
    Optional<T> found = lookup.apply(type.word());
    if (found.isEmpty()) {
      String cause =
          type.word().isEmpty()
              ? "This key is required."
              : plugins.lack(new TypeName(kind.word(), Spelling.shorten(type.word())));
      List<String> loaded =
          kind == Kind.SOURCE
              ? plugins.sourceTypes().stream().map(SourceType::name).toList()
              : plugins.destinationTypes().stream().map(DestinationType::name).toList();
      String known = loaded.isEmpty() ? "none" : String.join(", ", loaded);
      type.report("%s Loaded types: %s.%s".formatted(cause, known, failedPlugins()));
    }
    return found;
  }

  private String failedPlugins() {
    List<String> failed =
        plugins.list().stream().filter(it -> it.error().isPresent()).map(PluginInfo::id).toList();
    return failed.isEmpty()
        ? ""
        : " 'backhaul plugins' says why these did not load: " + String.join(", ", failed) + ".";
  }
}
