package io.backhaul.definition;

import io.backhaul.spi.Json;
import io.backhaul.spi.Secret;
import io.backhaul.spi.Setting;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Finds, masks and restores the secret values of a definition that has been validated. */
final class Secrets {
  private final List<Setting> declared;
  private final JsonObject values;

  Secrets(List<Setting> declared, JsonObject values) {
    this.declared = declared;
    this.values = values;
  }

  List<Secret> list() {
    List<Secret> secrets = new ArrayList<>();
    replace(
        (path, secret) -> {
          secrets.add(new Secret(secret));
          return secret;
        });
    return secrets.stream().filter(secret -> !secret.reveal().isEmpty()).distinct().toList();
  }

  JsonObject masked() {
    return replace((path, secret) -> Secret.MASK);
  }

  /** The values with each mask replaced by the stored secret, and reported if that is unsafe. */
  JsonObject restored(JsonObject stored, Place place) {
    List<List<String>> masks = new ArrayList<>();
    JsonObject restored =
        replace(
            (path, secret) -> {
              if (!secret.equals(Secret.MASK)) {
                return secret;
              }
              masks.add(path);
              return text(stored, path).orElse(secret);
            });
    Optional<String> moved = changedAddresses(declared, stored, restored).findFirst();
    for (List<String> path : masks) {
      Place secret = place;
      for (String name : path) {
        secret = secret.child(name);
      }
      if (text(stored, path).isEmpty()) {
        secret.report("This is a mask, and no stored secret is behind it. Give the secret again.");
      } else if (moved.isPresent() && isSent(path)) {
        secret.report(
            "The stored secret is not kept, because '%s' has changed. Give the secret again."
                .formatted(moved.get()));
      }
    }
    return restored;
  }

  /** A webhook's secret only checks what arrives. */
  private static boolean isSent(List<String> path) {
    return !path.get(0).equals(DbtCloud.NAME);
  }

  private JsonObject replace(BiFunction<List<String>, String, String> replacement) {
    return replace(declared, values, List.of(), replacement);
  }

  private static JsonObject replace(
      List<Setting> declared,
      JsonObject values,
      List<String> within,
      BiFunction<List<String>, String, String> replacement) {
    JsonObjectBuilder replaced = Json.PROVIDER.createObjectBuilder(values);
    for (Setting setting : declared) {
      String name = setting.name();
      List<String> path = Stream.concat(within.stream(), Stream.of(name)).toList();
      if (values.get(name) instanceof JsonObject inner) {
        replaced.add(name, replace(members(setting, inner), inner, path, replacement));
      } else if (setting.shape() == Setting.Plain.SECRET && values.containsKey(name)) {
        replaced.add(name, replacement.apply(path, values.getString(name)));
      }
    }
    return replaced.build();
  }

  private static List<Setting> members(Setting setting, JsonObject inner) {
    if (setting.shape() == Setting.Plain.TEXT_MAP) {
      return inner.keySet().stream()
          .filter(Setting::namesCredential)
          .map(name -> Setting.secret(name, ""))
          .toList();
    }
    return setting.shape() instanceof Setting.Group group ? group.members() : List.of();
  }

  private static Stream<String> changedAddresses(
      List<Setting> declared, JsonObject before, JsonObject after) {
    return declared.stream()
        .flatMap(
            setting -> {
              String name = setting.name();
              if (setting.address()) {
                boolean same = effective(setting, before).equals(effective(setting, after));
                return same ? Stream.empty() : Stream.of(name);
              }
              return setting.shape() instanceof Setting.Group group
                  ? changedAddresses(group.members(), inner(before, name), inner(after, name))
                      .map(member -> name + "." + member)
                  : Stream.empty();
            });
  }

  private static Optional<JsonValue> effective(Setting setting, JsonObject values) {
    return Optional.ofNullable(values.get(setting.name())).or(setting::fallback);
  }

  private static JsonObject inner(JsonObject values, String name) {
    return values.get(name) instanceof JsonObject inner ? inner : JsonValue.EMPTY_JSON_OBJECT;
  }

  private static Optional<String> text(JsonObject values, List<String> path) {
    if (path.size() > 1) {
      return text(inner(values, path.get(0)), path.subList(1, path.size()));
    }
    return values.get(path.get(0)) instanceof JsonString text
        ? Optional.of(text.getString())
        : Optional.empty();
  }
}
